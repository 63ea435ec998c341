from itertools import permutations

import pytest

from bot.focus.categories import built_in_table
from domain.focus.categories import Category, Rule
from domain.focus.rules import classify, matches_label

PRODUCTIVE, NEUTRAL, DISTRACTING, PRIVATE = Category
VIDEO = ("firefox", "Otters - YouTube — Mozilla Firefox", "")
BANK = ("firefox", "Summary — Mozilla Firefox", "https://secure.chase.com/web")


def category(window, *rules):
    return classify(*window, tuple(Rule(*rule) for rule in rules), built_in_table()).category


@pytest.mark.parametrize(
    ("pattern", "window", "matches"),
    [
        ("frob", ("FROB.EXE", "", ""), True),
        ("Frob.exe", ("frob", "", ""), True),
        ("fr*b", ("Frob.exe", "", ""), True),
        ("vs code", ("Code.exe", "", ""), True),
        ("code", ("Xcode", "Barcode decoder", ""), False),
        ("x", ("firefox", "Linux tax box — Mozilla Firefox", ""), False),
        ("x", ("chrome", "", "https://twitter.com/home"), True),
        ("example.org", ("chrome", "", "https://a.b.example.org/x"), True),
        ("*.example.org", ("chrome", "", "https://a.example.org/x"), True),
        ("example.org", ("chrome", "", "https://notexample.org/"), False),
        ("example.org", ("m.example.org", "", ""), True),
        ("https://www.example.org/a/?q=1", ("chrome", "", "example.org/a/b"), True),
        ("example.org/a", ("chrome", "", "example.org/about"), False),
        ("localhost:3000", ("chrome", "", "http://localhost:3000/a"), True),
        ("localhost:3000", ("chrome", "", "http://localhost:8080/a"), False),
        ("youtube.com", VIDEO, True),
        ("youtube.com", ("com.google.android.youtube", "", ""), True),
        ("youtube.com/feed", VIDEO, False),
        ("amazon.de", ("Safari", "Amazon.de : Tee", ""), True),
        ("OTTERS", VIDEO, True),
        ("otter", VIDEO, False),
        ("otter*", VIDEO, True),
        ("mozilla", VIDEO, False),
        ("c++", ("Frob", "Notes on C++20", ""), True),
        ("o.t.rs", VIDEO, False),
        ("(a+)+$", ("Frob", "a" * 1000, ""), False),
        ("*a" * 40 + "*b", ("Frob", "a" * 1000, ""), False),
        ("日記", ("Frob", "今日の日記です", ""), True),
        (" ", VIDEO, False),
    ],
)
def test_what_a_pattern_matches(pattern, window, matches):
    assert (category(window, (pattern, PRIVATE)) is PRIVATE) is matches


@pytest.mark.parametrize(
    ("broad", "specific"),
    [
        ("firefox", "example.org"),
        ("example.org", "blog.example.org"),
        ("blog.example.org", "otters"),
        ("otters", "sea otters"),
        ("sea otters", "example.org/zoo"),
        ("*", "firefox"),
    ],
)
def test_the_most_specific_rule_wins_in_any_order(broad, specific):
    window = ("firefox", "Sea otters", "https://blog.example.org/zoo/1")
    for one, other in permutations((PRODUCTIVE, DISTRACTING)):
        for rules in permutations([(broad, one), (specific, other)]):
            assert category(window, *rules) is other


def test_a_private_rule_beats_a_more_specific_one():
    assert category(VIDEO, ("otters", PRODUCTIVE), ("firefox", PRIVATE)) is PRIVATE


@pytest.mark.parametrize("pattern", ["chase.com", "Chase", "*.chase.com", "https://secure.chase.com/web"])
def test_naming_a_private_site_overrides_its_default(pattern):
    assert category(BANK, (pattern, PRODUCTIVE)) is PRODUCTIVE


def test_naming_a_site_that_is_private_by_its_host_overrides_that():
    window = ("chrome", "", "https://intranet.smalltownbank.com/")
    assert category(window, ("smalltownbank.com", PRODUCTIVE)) is PRODUCTIVE


@pytest.mark.parametrize("pattern", ["firefox", "Mozilla Firefox", "*", "*.com", "summary"])
def test_a_broad_rule_does_not_expose_a_private_site(pattern):
    assert category(BANK, (pattern, PRODUCTIVE)) is PRIVATE
    assert category(("firefox", "Online banking summary", ""), (pattern, PRODUCTIVE)) is PRIVATE


def test_a_rule_on_a_parent_domain_does_not_expose_its_private_part():
    assert category(("chrome", "", "passwords.google.com"), ("google.com", PRODUCTIVE)) is PRIVATE


def test_nothing_overrides_a_private_window():
    window = ("firefox", "Otters - YouTube — Mozilla Firefox Private Browsing", "")
    assert category(window, ("youtube", PRODUCTIVE), ("private browsing", NEUTRAL)) is PRIVATE


@pytest.mark.parametrize(
    ("pattern", "label", "matches"),
    [
        ("youtube.com", "YouTube", True),
        ("https://www.reddit.com/", "Reddit", True),
        ("WINWORD.EXE", "Word", True),
        ("com.whatsapp", "WhatsApp", True),
        ("msedge.exe", "Edge", True),
        ("example.org", "blog.example.org", True),
        ("frob*", "Frobnicator", True),
        ("x", "Xcode", False),
        ("youtube.com", "Reddit", False),
    ],
)
def test_a_pattern_finds_its_stored_label(pattern, label, matches):
    assert matches_label(pattern, label, built_in_table()) is matches
