"""The verdict on one window: the member's rules over the built-in table."""

from functools import lru_cache

from domain.categories.address import Address
from domain.categories.model import Category, Rule, Verdict
from domain.categories.patterns import Reach, read_pattern
from domain.categories.recognise import Window, recognise
from domain.categories.table import Table

PRIVATE_LABEL = "Private"
# Equally specific rules that disagree are settled in the member's favour.
_FAVOUR = (Category.DISTRACTING, Category.NEUTRAL, Category.PRODUCTIVE)


def classify(app: str, title: str, url: str, rules: tuple[Rule, ...], table: Table) -> Verdict:
    window = _recognise(app, title, url, table)
    ruled = _ruled_category(window, rules, table) if rules else None
    category = Category.PRIVATE if window.incognito else ruled
    known = window.known or category is not None
    category = category or window.category
    label = PRIVATE_LABEL if category is Category.PRIVATE else window.label
    return Verdict(category, label, known, _is_call(window, table), window.locked)


def matches_label(pattern: str, label: str, table: Table) -> bool:
    """Whether a rule with this pattern names the app or site that is stored under this label."""
    own = read_pattern(pattern)
    entry = table.find_app(label)
    if entry and table.find_app(pattern) is entry:
        return True
    window = Window("", "", Address(), label, entry=entry, browser=table.find_browser(label))
    return own.reach(window, table) is not Reach.NONE or own.is_domain_of(label)


# People return to the same few windows all day.
_recognise = lru_cache(maxsize=1024)(recognise)


@lru_cache(maxsize=1024)
def _ruled_category(window: Window, rules: tuple[Rule, ...], table: Table) -> Category | None:
    ranked = []
    for rule in rules:
        pattern = read_pattern(rule.pattern)
        reach = pattern.reach(window, table)
        if reach is Reach.NONE:
            continue
        if rule.category is Category.PRIVATE:
            return Category.PRIVATE
        if window.category is not Category.PRIVATE or _names_private(pattern.text, reach, window, table):
            spelled_out = len((str(pattern.address) or pattern.text).replace("*", ""))
            ranked.append((reach, spelled_out, pattern.address.port != "", _FAVOUR.index(rule.category)))
    return _FAVOUR[max(ranked)[-1]] if ranked else None


def _names_private(pattern: str, reach: Reach, window: Window, table: Table) -> bool:
    """Only a rule about the private thing itself exposes it: not `firefox`, `*.com` or `summary`."""
    if reach is Reach.BROWSER:
        return False
    name = pattern.strip("*.")
    named = _recognise(name, "", "", table)
    if window.entry and window.entry.category is Category.PRIVATE:
        return named.entry is not None and named.entry.label == window.entry.label
    # What is left is private by a cue, in its title or in a name that the table lacks.
    is_own_name = window.entry is None and read_pattern(name).is_name(window.label)
    return is_own_name or named.category is Category.PRIVATE


def _is_call(window: Window, table: Table) -> bool:
    shape = table.calls.get(window.label)
    if shape is None:
        return False
    return any(shape.search(text) for text in (window.title, str(window.address), window.app))
