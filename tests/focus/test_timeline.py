import re

import pytest

from bot.focus.categories import built_in_table
from domain.focus.days import score_spans
from domain.focus.intervals import reason
from domain.focus.rules import WindowClassifier
from domain.focus.spans import SpanKind
from domain.members import Member
from tests.support.spans import NEITHER, PLAY, WORK, ZONE, at, away, span, tab

GITHUB, REDDIT = "https://github.com/a/b", "https://www.reddit.com/r/aww"


def interval(*spans):
    (report,) = score_spans(spans, Member(1, 0, ZONE), WindowClassifier(built_in_table()), at("12:00"))
    return report.steps[0].interval


def seconds(*spans):
    """Productive, neutral and distracting."""
    found = interval(*spans)
    return found.productive / 1000, found.neutral / 1000, found.distracting / 1000


@pytest.mark.parametrize(
    ("work", "play", "score"), [(900, 0, 10), (0, 900, 1), (0, 0, 5), (450, 450, 6), (90, 0, 6), (89, 0, 5)]
)
def test_the_score_follows_the_shares_and_a_half_rounds_up(work, play, score):
    start = at("10:00")
    rest = span(start + (work + play) * 1000, 900 - work - play, NEITHER)
    assert interval(span(start, work), span(start + work * 1000, play, PLAY), rest).score == score


def test_under_450_seconds_is_no_score_and_says_so():
    assert interval(span("10:00", 450)).score == 10
    assert interval(span("10:00", 449.9)).score is None
    assert "7.5" in reason(interval(span("10:00", 400)))


def test_the_reason_names_apps_and_never_titles():
    found = interval(span("10:00", 675, title="secret-plan.md"), span("10:11:15", 225, PLAY))
    assert re.search("75%.*VS Code.*25%.*Steam", reason(found))
    assert "secret" not in reason(found)


def test_a_second_counts_once_and_the_span_that_began_last_wins():
    assert seconds(span("10:00", 900, device="desk"), span("10:05", 300, PLAY, device="phone")) == (
        600,
        0,
        300,
    )


def test_equal_spans_are_joined_before_asking_which_began_last():
    desk = [span("10:00", 450, device="desk"), span("10:07:30", 450, device="desk")]
    assert seconds(*desk, span("10:05", 600, PLAY, device="phone")) == (300, 0, 600)


def test_a_tie_goes_by_device():
    assert seconds(span("10:00", 900, PLAY, device="b"), span("10:00", 900, device="a")) == (900, 0, 0)


def test_a_tab_counts_only_while_its_browser_is_in_front():
    windows = [span("10:00", 300, "firefox"), span("10:05", 300, "chrome.exe"), span("10:10", 300)]
    assert seconds(*windows, tab("10:00", 900, REDDIT)) == (300, 300, 300)


def test_a_tab_of_another_computer_does_not_count_here():
    window = span("10:00", 900, "firefox", device="desk")
    assert seconds(window, tab("10:00", 900, REDDIT, device="laptop")) == (0, 900, 0)
    assert seconds(window, tab("10:00", 900, REDDIT, device="desk")) == (0, 0, 900)


def test_gaps_of_up_to_five_seconds_are_filled_within_one_device():
    assert seconds(span("10:00", 10), span("10:00:15", 10, PLAY)) == (15, 0, 10)
    assert seconds(span("10:00", 10), span("10:00:15.001", 10, PLAY)) == (10, 0, 10)
    assert seconds(span("10:00", 10), span("10:00:15", 10, PLAY, device="phone")) == (10, 0, 10)


def test_a_title_that_changes_at_every_poll_is_still_activity():
    polls = [span(at("10:00") + second * 1000, 0, title=f"build {second}%") for second in range(61)]
    assert seconds(*polls) == (60, 0, 0)


def test_away_time_is_the_union_of_that_devices_away_spans():
    window = span("10:00", 900, device="desk")
    assert seconds(window, away("10:01", 120, "desk"), away("10:02", 120, "desk"), away("10:00", 900)) == (
        720,
        0,
        0,
    )


def test_a_lock_screen_is_not_active():
    assert seconds(span("10:00", 300), span("10:05", 600, "LockApp.exe")) == (300, 0, 0)


def test_a_call_or_an_audible_tab_in_front_counts_while_the_keyboard_is_idle():
    idle = away("10:05", 600)
    assert sum(seconds(span("10:00", 900, "zoom.exe", title="Zoom Meeting"), idle)) == 900
    assert seconds(span("10:00", 900, "firefox"), tab("10:00", 900, REDDIT, audible=True), idle) == (
        0,
        0,
        900,
    )
    assert seconds(span("10:00", 900), tab("10:00", 900, REDDIT, audible=True), idle) == (300, 0, 0)


@pytest.mark.parametrize("kind", [SpanKind.WINDOW, SpanKind.EDITOR])
def test_real_input_beats_a_device_that_is_present_only_through_audio(kind):
    television = [
        span("10:05", 600, "firefox", device="tv"),
        tab("10:05", 600, REDDIT, audible=True),
        away("10:00", 900, "tv"),
    ]
    assert seconds(span("10:00", 900, WORK, kind, device="desk"), *television) == (900, 0, 0)


def test_a_manual_entry_beats_a_window_which_beats_a_heartbeat():
    heartbeat = span("10:10", 300, "some-editor", SpanKind.EDITOR)
    entry = span("10:00", 300, "", SpanKind.MANUAL, label="Lunch", category="neutral")
    assert seconds(span("10:01", 720, PLAY), heartbeat, entry) == (120, 300, 480)


def test_a_private_window_is_not_judged_by_the_last_ordinary_tab():
    window = span("10:00", 900, "firefox", title="Gifts — Mozilla Firefox Private Browsing")
    assert seconds(window, tab("09:50", 1500, GITHUB)) == (0, 900, 0)
