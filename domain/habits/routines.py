"""What a member usually does at an hour, and when they usually unplug. Weekends are taken apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from domain.habits.context import IDLE, Power
from domain.habits.points import ENOUGH_IN_SLOT, ENOUGH_POINTS, Point, weekday_of
from domain.habits.workload import OTHER

USUALLY = 0.6
RECENT_DAYS = 42
UNPLUG = "unplug"
_SIGMAS = 3.3  # strict, because every hour is tried


class Routine(NamedTuple):
    weekend: bool
    hour: int
    what: str
    days: int
    out_of: int

    @property
    def confidence(self) -> float:
        return (self.days + 1) / (self.out_of + 2)


def is_weekend(weekday: int) -> bool:
    return weekday >= 5


def usual_workloads(points: Sequence[Point]) -> tuple[Routine, ...]:
    seen: dict[tuple[int, int], list[str]] = defaultdict(list)
    for point in _recent(points):
        seen[point.day, point.hour].append(point.workload)
    slots: dict[tuple[bool, int], list[str]] = defaultdict(list)
    for (day, hour), workloads in seen.items():
        slots[is_weekend(weekday_of(day)), hour].append(max(workloads, key=workloads.count))
    overall = Counter(workload for days in slots.values() for workload in days)
    found = []
    for (weekend, hour), days in sorted(slots.items()):
        workload, count = Counter(days).most_common(1)[0]
        if workload in (IDLE, OTHER) or len(days) < ENOUGH_IN_SLOT or count / len(days) < USUALLY:
            continue
        at_any_hour = _at_least(overall[workload], len(seen)) > 0.5
        if at_any_hour or _at_least(count, len(days)) > overall[workload] / len(seen):
            found.append(Routine(weekend, hour, workload, count, len(days)))
    return tuple(found)


def usual_unplugs(points: Sequence[Point]) -> tuple[Routine, ...]:
    known = [point for point in _recent(points) if point.power != Power.UNKNOWN]
    return tuple(
        routine
        for weekend in (False, True)
        for routine in _unplugs([point for point in known if is_weekend(point.weekday) == weekend], weekend)
    )


def _unplugs(points: Sequence[Point], weekend: bool) -> Iterator[Routine]:
    unplugged: dict[int, set[int]] = defaultdict(set)
    for before, after in pairwise(points):
        if before.power == Power.AC and after.power != Power.AC and after.day - before.day <= 1:
            unplugged[after.hour].add(after.day)
    days, hours = len({point.day for point in points}), len({(point.day, point.hour) for point in points})
    for hour, own in sorted(unplugged.items()):
        earlier, later = (unplugged.get((hour + step) % 24, set()) for step in (-1, 1))
        if len(earlier) >= len(own) or len(later) > len(own):
            continue
        # Five to five and five past are one habit, so the likelier neighbour counts too.
        count = len(own | max(earlier, later, key=len))
        by_chance = 2 * sum(map(len, unplugged.values())) / hours
        if count >= ENOUGH_IN_SLOT and count / days >= USUALLY and _at_least(count, days) > by_chance:
            yield Routine(weekend, hour, UNPLUG, count, days)


def _recent(points: Sequence[Point]) -> Iterable[Point]:
    if len(points) < ENOUGH_POINTS:
        return ()
    days = set(sorted({point.day for point in points})[-RECENT_DAYS:])
    return (point for point in points if point.day in days)


def _at_least(hits: int, tries: int) -> float:
    """The lowest share that the evidence allows: Wilson's bound."""
    square = _SIGMAS**2
    return (hits + square / 2 - _SIGMAS * sqrt(hits * (tries - hits) / tries + square / 4)) / (tries + square)
