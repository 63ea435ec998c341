"""How often the built-in category table agrees with model-labelled windows, and how fast it is."""

import csv
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bot.focus.categories import built_in_table
from domain.focus.categories import Category, Rule
from domain.focus.rules import classify

SETS = Path(__file__).parent.parent / "tests" / "focus" / "categories"
_OPPOSITES = {Category.PRODUCTIVE, Category.DISTRACTING}


class Labelled(NamedTuple):
    category: Category
    app: str
    title: str = ""
    url: str = ""

    @property
    def is_bare_browser_title(self) -> bool:
        return not self.url and built_in_table().find_browser(self.app) is not None


class Agreement(NamedTuple):
    right: float
    opposite: float


def read_windows(name: str) -> list[Labelled]:
    with (SETS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Labelled(Category(category), *window) for category, *window in rows]


def mistakes(windows: Sequence[Labelled]) -> Iterator[tuple[Labelled, Category]]:
    for window in windows:
        given = classify(window.app, window.title, window.url, (), built_in_table()).category
        if given is not window.category:
            yield window, given


def agreement(windows: Sequence[Labelled]) -> Agreement:
    wrong = [{window.category, given} for window, given in mistakes(windows)]
    return Agreement(1 - len(wrong) / len(windows), wrong.count(_OPPOSITES) / len(windows))


def _microseconds_each(windows: Sequence[Labelled], rules: tuple[Rule, ...]) -> float:
    table = built_in_table()
    started = time.process_time()
    for window in windows:
        classify(window.app, window.title, window.url, rules, table)
    return (time.process_time() - started) / len(windows) * 1e6


def main() -> None:
    started = time.process_time()
    table = built_in_table()
    loading = time.process_time() - started
    entries = {*table.apps.values(), *table.sites.values()}
    print(f"Category table: {len(entries):,} apps and sites, loaded in {loading * 1000:.0f} ms of CPU")

    sets = {name: read_windows(name) for name in ("held_out", "tuning")}
    timed = sets["held_out"]
    rules = tuple(Rule(f"site{number}.example", Category.NEUTRAL) for number in range(20))
    new, repeated, ruled = (_microseconds_each(timed, each) for each in ((), (), rules))
    print(f"A window takes {new:.0f} µs when new, {repeated:.0f} µs again, {ruled:.0f} µs with 20 rules")

    for name, windows in sets.items():
        bare = [window for window in windows if window.is_bare_browser_title]
        for part, chosen in (("all", windows), ("browser titles without an address", bare)):
            right, opposite = agreement(chosen)
            print(f"{name}, {part}: {len(chosen)} windows, {right:.1%} right, {opposite:.1%} opposite")


if __name__ == "__main__":
    main()
