"""How a member scores at each hour of the week, and which hours really differ from their average.

The evidence is an hour's mean on each day, never the single quarter hours: those come in runs, so four
from one afternoon are not four independent samples.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple, TypeVar

from domain.habits.points import ENOUGH_IN_SLOT, ENOUGH_POINTS, Point, weekday_of

K = TypeVar("K")

HALF_LIFE = 21  # days
ENOUGH_DAYS = 3
MIN_DIFFERENCE = 1  # a difference in score
FALSE_ALARMS = 0.005  # the chance that noise yields any claim about hours; the same again about weekdays
_LEAST_VARIANCE = 0.25  # scores are whole numbers, so perfect agreement is partly rounding


class WeekHour(NamedTuple):
    weekday: int
    hour: int
    expected: float
    standing: int  # 1 above their average, -1 below, 0 where that could be chance
    confidence: float  # how often this hour falls on the expected side of their average
    points: int  # what the figures rest on
    own_points: int  # those on this weekday
    days: int  # on how many of this weekday it was seen


class Rhythm(NamedTuple):
    average: float = 0
    slots: tuple[WeekHour, ...] = ()


class _Sample(NamedTuple):
    """One hour of one day."""

    score: float
    weight: float
    points: int


class _Group:
    """Weighted statistics of several samples."""

    def __init__(self, samples: Sequence[_Sample]) -> None:
        self.samples = samples
        self.points = sum(sample.points for sample in samples)
        self.weight = sum(sample.weight for sample in samples)
        self.mean = sum(sample.score * sample.weight for sample in samples) / self.weight
        # As many equally weighted days as would be as good.
        self.size = self.weight**2 / sum(sample.weight**2 for sample in samples)
        self.squares = self.size * sum(s.weight * (s.score - self.mean) ** 2 for s in samples) / self.weight

    def share_beyond(self, average: float, side: float) -> float:
        """The share on one side of the average, smoothed so that three days of three are not certainty."""
        beyond = sum(s.weight for s in self.samples if (s.score - average) * side > 0) / self.weight
        return (beyond * self.size + 1) / (self.size + 2)


def rhythm_of(points: Iterable[Point]) -> Rhythm:
    """Estimates each hour of the week. It is empty until there are enough points."""
    samples = _samples(points)
    if sum(sample.points for sample in samples.values()) < ENOUGH_POINTS:
        return Rhythm()
    average = _Group(list(samples.values())).mean
    hours = _grouped((hour, sample) for (_, hour), sample in samples.items())
    cells = _grouped(((weekday_of(day), hour), sample) for (day, hour), sample in samples.items())
    by_hour = _shrunk(hours, dict.fromkeys(hours, average))
    by_cell = _shrunk(cells, {cell: by_hour[cell[1]] for cell in cells})
    hour_standings, cell_standings = _standings(hours, average), _standings(cells, average)
    slots = []
    for (weekday, hour), cell in sorted(cells.items()):
        own = cell_standings[weekday, hour]
        evidence, expected = cell if own else hours[hour], by_cell[weekday, hour]
        standing = own or hour_standings[hour]
        if (expected - average) * standing < MIN_DIFFERENCE / 2:  # this weekday is an exception to its hour
            standing = 0
        if evidence.points >= ENOUGH_IN_SLOT:
            confidence = evidence.share_beyond(average, expected - average or 1)
            counts = evidence.points, cell.points, len(cell.samples)
            slots.append(WeekHour(weekday, hour, expected, standing, confidence, *counts))
    return Rhythm(average, tuple(slots))


def _samples(points: Iterable[Point]) -> dict[tuple[int, int], _Sample]:
    scores: dict[tuple[int, int], list[int]] = defaultdict(list)
    for point in points:
        if point.score is not None:
            scores[point.day, point.hour].append(point.score)
    newest = max((day for day, _ in scores), default=0)
    return {
        (day, hour): _Sample(sum(own) / len(own), _weight(newest - day), len(own))
        for (day, hour), own in scores.items()
    }


def _weight(age_in_days: int) -> float:
    """Recent days count more, so that changed habits are followed."""
    return float(0.5 ** min(age_in_days / HALF_LIFE, 8))


def _grouped(pairs: Iterable[tuple[K, _Sample]]) -> dict[K, _Group]:
    samples: dict[K, list[_Sample]] = defaultdict(list)
    for key, sample in pairs:
        samples[key].append(sample)
    return {key: _Group(own) for key, own in samples.items()}


def _scatter(groups: Iterable[_Group]) -> tuple[float, float]:
    """The variance within groups, and its degrees of freedom."""
    squares, freedom = map(sum, zip(*((group.squares, group.size - 1) for group in groups), strict=True))
    return max(squares / max(freedom, 1), _LEAST_VARIANCE), freedom


def _shrunk(groups: Mapping[K, _Group], priors: Mapping[K, float]) -> dict[K, float]:
    """Empirical Bayes: a mean is believed as far as the groups differ by more than their own scatter."""
    noise, freedom = _scatter(groups.values())
    if freedom < len(groups) / 2:  # most were seen once, so scatter cannot be told from difference
        return dict(priors)
    spread = sum(group.size * (group.mean - priors[key]) ** 2 - noise for key, group in groups.items())
    real = max(0, spread / sum(group.size for group in groups.values()))
    return {
        key: priors[key] + (group.mean - priors[key]) * real / (real + noise / group.size)
        for key, group in groups.items()
    }


def _standings(groups: Mapping[K, _Group], average: float) -> dict[K, int]:
    """A t-test for each group, made stricter by how many are tried."""
    noise, freedom = _scatter(groups.values())
    z = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(groups))
    needed = z + (z**3 + z) / (4 * max(freedom, 1))  # Student's t, to the first order

    def standing(group: _Group) -> int:
        if len(group.samples) < ENOUGH_DAYS or group.points < ENOUGH_IN_SLOT:
            return 0
        variance = max(noise, group.squares / max(group.size - 1, 1))
        difference = group.mean - average
        clear = abs(difference) >= max(MIN_DIFFERENCE, needed * sqrt(variance / group.size))
        return (1 if difference > 0 else -1) * clear

    return {key: standing(group) for key, group in groups.items()}


# Stretches of hours that stand out, such as "9 to 11 on weekdays"


class NotableHours(NamedTuple):
    start_hour: int
    end_hour: int  # may be past midnight, and so the smaller
    weekdays: tuple[int, ...]
    score: float
    confidence: float
    points: int


def stretches(rhythm: Rhythm, standing: int) -> list[NotableHours]:
    """The stretches above (1) or below (-1) the average, the furthest from it first."""
    by_hour: dict[int, list[WeekHour]] = defaultdict(list)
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
            weekdays = tuple(sorted({slot.weekday for slot in slots}))
            score, confidence = fmean(s.expected for s in slots), fmean(s.confidence for s in slots)
            points = sum(slot.own_points for slot in slots)
            found.append(NotableHours(run[0], run[-1] + 1, weekdays, score, confidence, points))
    return sorted(found, key=lambda stretch: -standing * stretch.score)


def _runs(hours: Set[int]) -> Iterator[list[int]]:
    for first in sorted(hour for hour in hours if (hour - 1) % 24 not in hours):
        run = [first]
        while (run[-1] + 1) % 24 in hours:
            run.append((run[-1] + 1) % 24)
        yield run
