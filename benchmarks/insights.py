"""Insights on simulated members: are planted patterns found, and does noise stay silent?"""

import math
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from random import Random

from benchmarks.harness import verdict
from domain.time import QUARTER
from domain.world import insights
from domain.world.insights import History, ScoredDay, scored_day

FIRST = date(2026, 1, 5)
# By how much a score is moved, from the weekday, the hour and the quarter hours since a break.
Pattern = Callable[[int, int, int], float]

# How much of a quarter hour's luck lasts to the next, and of a day's. 1 is a random walk.
NOISES = {
    "independent": (0.0, 0.0),
    "autocorrelated": (0.85, 0.8),
    "drifting": (1.0, 0.98),
    "rare slumps": (0.9, 0.0),
}
PLANTED: dict[str, tuple[int, Pattern]] = {
    "Best hours": (10, lambda _, hour, __: 2.0 * (hour in (10, 11))),
    "Weakest hours": (14, lambda _, hour, __: -2.0 * (hour in (14, 15))),
    "Best weekday": (1, lambda weekday, *_: 3.0 * (weekday == 1)),
    "Long stretches fade": (0, lambda _, __, in_a_row: -2.0 * (in_a_row > 6)),
}


def simulated(seed: int, noise: str, pattern: Pattern = lambda *_: 0) -> Iterator[tuple[ScoredDay, float]]:
    """Working days without end, each with its focused minutes. They start, end and pause at varying times."""
    chance, (carried, carried_a_day) = Random(f"{noise} {seed}"), NOISES[noise]
    usual, form, on = chance.uniform(5, 7), 0.0, FIRST
    while True:
        form = carried_a_day * form + chance.gauss(0, 0.8 * math.sqrt(1 - carried_a_day**2))
        luck, in_a_row, quarters = chance.gauss(0, 1.8) * (carried < 1), 0, []
        for quarter in range(chance.randint(32, 38), chance.randint(66, 74)):
            luck = carried * luck + chance.gauss(0, 1.8 * math.sqrt(1 - carried**2) or 0.5)
            in_a_row = 0 if chance.random() < 0.1 else in_a_row + 1
            level = (2 if luck < -2.5 else 9.5) if noise == "rare slumps" else usual + form + luck
            score = min(10, max(1, round(level + pattern(on.weekday(), quarter // 4, in_a_row))))
            quarters += [(quarter * QUARTER, quarter // 4, score)] * bool(in_a_row)
        yield scored_day(on, quarters), sum(15 * (score - 1) / 9 for *_, score in quarters)
        on += timedelta(days=3 if on.weekday() == 4 else 1)


def looks(days: Iterator[tuple[ScoredDay, float]], weeks: int, every: int) -> Iterator[dict[str, int]]:
    """Yields the insights that hold after every so many days, with the windows that the bot uses."""
    lived: list[tuple[ScoredDay, float]] = []
    known: dict[str, int] = {}
    for count in range(1, 5 * weeks + 1):
        lived.append(next(days))
        if count % every == 0:
            today = lived[-1][0].date
            history = History(
                [day for day, _ in lived if day.date > today - insights.SCORES_FROM],
                {day.date: minutes for day, minutes in lived if day.date >= today - insights.WEEKDAYS_FROM},
            )
            known = {name: found.part.number for name, found in insights.find(history, known).items()}
            yield known


def _is_fooled(noise: str, seed: int) -> bool:
    return any(looks(simulated(seed, noise), 52, 1))


def _weekly_insights(planted: str, seed: int) -> list[dict[str, int]]:
    return list(looks(simulated(seed, "autocorrelated", PLANTED[planted][1]), 26, 5))


def main(members: int = 75) -> None:
    with ProcessPoolExecutor() as pool:
        _on_noise(pool, members)
        _on_patterns(pool, members)


def _on_noise(pool: ProcessPoolExecutor, members: int) -> None:
    for noise in NOISES:
        fooled = sum(pool.map(partial(_is_fooled, noise), range(members)))
        name = (
            f"{noise} noise, a look after every day for a year: share of {members} members with any insight"
        )
        verdict(name, fooled / members, 0.049)


def _on_patterns(pool: ProcessPoolExecutor, members: int) -> None:
    for name, (number, _) in PLANTED.items():
        histories = list(pool.map(partial(_weekly_insights, name), range(members)))
        weeks = [
            next((n for n, known in enumerate(history, 1) if known.get(name) == number), math.inf)
            for history in histories
        ]
        others = sum(bool(history[-1].keys() - {name}) for history in histories)
        print(
            f"{name}: found after a median of {statistics.median(weeks):g} weeks; {others} end "
            "with another insight"
        )
        verdict("  share found within 26 weeks", sum(map(math.isfinite, weeks)) / members, 0.9, at_most=False)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
