"""What a member usually does at an hour, and when they usually unplug. Weekends are taken apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import exp, lgamma, log
from typing import NamedTuple

from domain.habits.context import IDLE, Power
from domain.habits.points import ENOUGH_IN_SLOT, ENOUGH_POINTS, Point, weekday_of
from domain.habits.workload import OTHER

USUALLY = 0.6
RECENT_DAYS = 42
UNPLUG = "unplug"
_FALSE_ALARMS = 0.002  # shared among all the hours that are tried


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
    at_any_hour = {
        name
        for name, count in overall.items()
        if 2 * count > len(seen) and _chance(count, len(seen), 0.5) < _FALSE_ALARMS
    }
    found = []
    for (weekend, hour), days in sorted(slots.items()):
        workload, count = Counter(days).most_common(1)[0]
        if workload in (IDLE, OTHER) or len(days) < ENOUGH_IN_SLOT or count / len(days) < USUALLY:
            continue
        by_chance = _chance(count, len(days), overall[workload] / len(seen))
        if workload in at_any_hour or by_chance < _FALSE_ALARMS / len(slots):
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
        if count < ENOUGH_IN_SLOT or count / days < USUALLY:
            continue
        rate_in_two_hours = 2 * sum(map(len, unplugged.values())) / hours
        if _chance(count, days, rate_in_two_hours) < _FALSE_ALARMS / len(unplugged):
            yield Routine(weekend, hour, UNPLUG, count, days)


def _recent(points: Sequence[Point]) -> Iterable[Point]:
    if len(points) < ENOUGH_POINTS:
        return ()
    days = set(sorted({point.day for point in points})[-RECENT_DAYS:])
    return (point for point in points if point.day in days)


def _chance(hits: int, tries: int, rate: float) -> float:
    """Of at least so many hits, were each try to hit at this rate."""
    if rate >= 1:
        return 1
    return sum(
        exp(
            lgamma(tries + 1)
            - lgamma(n + 1)
            - lgamma(tries - n + 1)
            + n * log(rate)
            + (tries - n) * log(1 - rate)
        )
        for n in range(hits, tries + 1)
    )
