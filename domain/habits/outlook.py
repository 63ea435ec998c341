"""What a member usually does at an hour, and the predictions that follow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise, takewhile
from math import exp, lgamma, log
from typing import NamedTuple

from domain.habits.points import ENOUGH_IN_SLOT, ENOUGH_POINTS, IDLE, OTHER, Point, Power, weekday_of
from domain.habits.rhythm import ENOUGH_DAYS, NotableHours, Rhythm, WeekHour, rhythm_of, stretches
from domain.time import DAY, HOUR, MINUTE, local, quarter_of

USUALLY = 0.6
RECENT_DAYS = 42
UNPLUG = "unplug"
_FALSE_ALARMS = 0.002  # shared among all the hours that are tried
FIT_POINTS = 2_000  # the newest points: about two months, which keeps a fit short
FOCUSED = 7.5  # the expected score from which an hour counts as one of focus


# Routines: the usual workload at each hour, and the usual time of unplugging


class Routine(NamedTuple):
    """Something that happened at this hour on `days` of `out_of` weekdays, or weekend days."""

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
    """The hours that have one workload on most days, and more often than chance would explain."""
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
    """The chance of at least so many hits, if each try hits at this rate."""
    if rate >= 1:
        return 1

    def exactly(n: int) -> float:  # in logarithms, which cannot overflow
        ways = lgamma(tries + 1) - lgamma(n + 1) - lgamma(tries - n + 1)
        return exp(ways + n * log(rate) + (tries - n) * log(1 - rate))

    return sum(map(exactly, range(hits, tries + 1)))


# Predictions. Each is None, or empty, where the points do not bear it out.


class Profile(NamedTuple):
    rhythm: Rhythm
    workloads: tuple[Routine, ...]
    unplugs: tuple[Routine, ...]


def profile_of(points: Sequence[Point]) -> Profile:
    """Fits a profile to points, which must be in order of time."""
    return Profile(rhythm_of(points), usual_workloads(points), usual_unplugs(points))


@dataclass(frozen=True)
class HourForecast:
    """The expected score for one hour of the member's clock."""

    start: int
    end: int
    score: float
    average: float  # theirs, over all hours
    confidence: float
    points: int


@dataclass(frozen=True)
class Outlook:
    profile: Profile
    zone: str

    @property
    def best_hours(self) -> list[NotableHours]:
        return stretches(self.profile.rhythm, 1)

    @property
    def slumps(self) -> list[NotableHours]:
        return stretches(self.profile.rhythm, -1)

    def score_at(self, at: int) -> HourForecast | None:
        slot, start = self._slot(at), self._hour_start(at)
        average = self.profile.rhythm.average
        if slot is None:
            return None
        return HourForecast(start, start + HOUR, slot.expected, average, slot.confidence, slot.points)

    def slump_at(self, at: int) -> HourForecast | None:
        slot = self._slot(at)
        return self.score_at(at) if slot and slot.standing < 0 else None

    def next_focus_block(self, now: int) -> tuple[int, int] | None:
        """The start and end of the current hours of focus, or else of the next within a day."""
        ahead = dropwhile(lambda at: not self._is_focused(at), self._hours_from(now))
        block = list(takewhile(self._is_focused, ahead))
        if not block:
            return None
        start = block[0]
        while now - start < DAY and self._is_focused(start - HOUR):
            start -= HOUR
        return start, block[-1] + HOUR

    def next_unplug(self, now: int) -> tuple[int, Routine] | None:
        """The start of the next hour in which they usually unplug, within a day."""
        found = ((at, self._unplug_at(at)) for at in self._hours_from(now))
        return next(((at, routine) for at, routine in found if routine), None)

    @cached_property
    def _slots(self) -> dict[tuple[int, int], WeekHour]:
        return {(slot.weekday, slot.hour): slot for slot in self.profile.rhythm.slots}

    def _slot(self, at: int) -> WeekHour | None:
        moment = local(at, self.zone)
        return self._slots.get((moment.weekday(), moment.hour))

    def _is_focused(self, at: int) -> bool:
        slot = self._slot(at)
        if slot is None:
            return False
        # Somebody who works well all day has no best hours, and still needs their battery.
        steadily_good = slot.standing == 0 and slot.expected >= FOCUSED and slot.days >= ENOUGH_DAYS
        return slot.standing > 0 or steadily_good

    def _unplug_at(self, at: int) -> Routine | None:
        moment = local(at, self.zone)
        wanted = (is_weekend(moment.weekday()), moment.hour)
        return next((each for each in self.profile.unplugs if (each.weekend, each.hour) == wanted), None)

    def _hour_start(self, at: int) -> int:
        return quarter_of(at) - local(quarter_of(at), self.zone).minute * MINUTE

    def _hours_from(self, now: int) -> range:
        return range(self._hour_start(now), now + DAY, HOUR)
