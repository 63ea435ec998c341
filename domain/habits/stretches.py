"""Joins the hours that stand out into stretches that can be named: "9 to 11 on weekdays"."""

from collections import defaultdict
from collections.abc import Iterator, Set
from statistics import fmean
from typing import NamedTuple

from domain.habits.rhythm import Rhythm, Slot


class Stretch(NamedTuple):
    start_hour: int
    end_hour: int  # may be past midnight, and so the smaller
    weekdays: tuple[int, ...]
    score: float
    confidence: float
    points: int


def stretches(rhythm: Rhythm, standing: int) -> list[Stretch]:
    """The one that is furthest from their average comes first."""
    by_hour: dict[int, list[Slot]] = defaultdict(list)
    for slot in rhythm.slots:
        if slot.standing == standing:
            by_hour[slot.hour].append(slot)
    # Hours belong together only where they stand out on the same days.
    by_days: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for hour, slots in by_hour.items():
        seen = [slot for slot in rhythm.slots if slot.hour == hour]
        always = len(slots) == len(seen) > 2
        by_days[() if always else tuple(slot.weekday for slot in slots)].add(hour)
    found = []
    for hours in by_days.values():
        for run in _runs(hours):
            slots = [slot for hour in run for slot in by_hour[hour]]
            found.append(
                Stretch(
                    run[0],
                    run[-1] + 1,
                    tuple(sorted({slot.weekday for slot in slots})),
                    fmean(slot.expected for slot in slots),
                    fmean(slot.confidence for slot in slots),
                    sum(slot.own_points for slot in slots),
                )
            )
    return sorted(found, key=lambda stretch: -standing * stretch.score)


def _runs(hours: Set[int]) -> Iterator[list[int]]:
    for first in sorted(hour for hour in hours if (hour - 1) % 24 not in hours):
        run = [first]
        while (run[-1] + 1) % 24 in hours:
            run.append((run[-1] + 1) % 24)
        yield run
