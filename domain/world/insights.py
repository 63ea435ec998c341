"""Finds what is true of a member's days, and says nothing where it could be chance."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean

from domain.world.contrast import FEWEST, Sample, strength
from domain.world.history import (
    AFTER_BREAK,
    HOURS,
    LATE_IN_STRETCH,
    START,
    WEEKDAYS,
    Comparison,
    History,
    Part,
)

SCORES_FROM = timedelta(weeks=12)
WEEKDAYS_FROM = timedelta(weeks=26)
# About 1 in 150,000 for one test: there are some forty, and they are run again after every day.
TO_BE_FOUND = 4.35
TO_BE_KEPT = 3.0
LEAST_POINTS = 0.75
LEAST_MINUTES = 25
_AROUND = [timedelta(days=days) for days in range(-6, 7)]

# By name: the parts to try, and whether they are to be better or worse than the rest.
KINDS: dict[str, tuple[tuple[Part, ...], int]] = {
    "Best hours": (HOURS, 1),
    "Weakest hours": (HOURS, -1),
    "Best weekday": (WEEKDAYS, 1),
    "Lightest weekday": (WEEKDAYS, -1),
    "Quick starter": ((START,), 1),
    "Slow starter": ((START,), -1),
    "Fresh after a break": ((AFTER_BREAK,), 1),
    "Slow after a break": ((AFTER_BREAK,), -1),
    "Long stretches fade": ((LATE_IN_STRETCH,), -1),
}


@dataclass(frozen=True)
class Evidence:
    part: Part
    strength: float
    inside: float  # a mean score, or for a weekday mean focused minutes
    outside: float  # the same, for the rest of those days or for the days around
    count: int  # of quarter hours, or of weekdays
    gaps: tuple[float, ...]  # one for each day, oldest first
    first: date
    last: date

    def shows(self, sign: int, bar: float) -> bool:
        """Lately too, so that a habit which has ended does not live on in its old evidence."""
        least = LEAST_MINUTES if self.part in WEEKDAYS else LEAST_POINTS
        return (
            sign * self.strength >= bar
            and sign * (self.inside - self.outside) >= least
            and sign * fmean(self.gaps[-FEWEST:]) >= (least / 2 if bar >= TO_BE_FOUND else least / 4)
        )


def find(history: History, known: Mapping[str, int]) -> dict[str, Evidence]:
    """By name, strongest first. `known` has the part's number for each insight that stands already."""
    weighed = {
        part: _weigh(history, part) for part in {part for parts, _ in KINDS.values() for part in parts}
    }
    candidates = []
    for name, (parts, sign) in KINDS.items():
        bars = {part: TO_BE_KEPT if known.get(name) == part.number else TO_BE_FOUND for part in parts}
        shown = [each for part in parts if (each := weighed[part]) and each.shows(sign, bars[part])]
        if best := max(shown, key=lambda each: abs(each.inside - each.outside), default=None):
            candidates.append((name, best))
    found: dict[str, Evidence] = {}
    # Two good hours make all others look poor, so each must also show without those that are stronger.
    for name, evidence in sorted(candidates, key=lambda candidate: -abs(candidate[1].strength)):
        rest = _weigh(history, evidence.part) if found else evidence
        if rest and rest.shows(KINDS[name][1], TO_BE_KEPT if name in known else TO_BE_FOUND):
            found[name] = evidence
            history = history.without(evidence.part)
    return found


def _weigh(history: History, part: Part) -> Evidence | None:
    rows = list(_weekdays(history, part.number) if part in WEEKDAYS else _days(history, part))
    if len(rows) < FEWEST:
        return None
    dates, counts, insides, outsides, samples = zip(*rows, strict=True)
    gaps = tuple(inside - outside for inside, outside in zip(insides, outsides, strict=True))
    means = fmean(insides, counts), fmean(outsides, counts)
    return Evidence(part, strength(samples), *means, sum(counts), gaps, dates[0], dates[-1])


def _days(history: History, part: Part) -> Iterable[Comparison]:
    return [found for day in history.days if part in day.places and (found := day.comparison(part))]


def _weekdays(history: History, weekday: int) -> Iterable[Comparison]:
    """Each is compared with the days on both sides of it, so a trend cancels out."""
    focused = history.focused
    for on in (on for on in focused if on.weekday() == weekday):
        near = [day for offset in _AROUND if (day := on + offset) in focused]
        if len(near) >= 4 and near[0] < on < near[-1]:
            mean = fmean(minutes := [focused[day] for day in near])
            sample = Sample(focused[on] - mean, fmean([(each - mean) ** 2 for each in minutes]))
            yield Comparison(on, 1, focused[on], (sum(minutes) - focused[on]) / (len(near) - 1), sample)
