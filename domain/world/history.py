"""A member's days, as insights look at them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from domain.focus.days import Day
from domain.time import HOUR, MINUTE, QUARTER, local
from domain.world.contrast import Sample, variance_of_stretches

LONG_STRETCH = 6  # quarter hours
AT_THE_START = 2


class Part(NamedTuple):
    """A part of every day or week."""

    of: str  # hours, weekday, start, break or stretch
    number: int = 0  # the first of two hours, or the weekday


WEEKDAYS = tuple(Part("weekday", number) for number in range(7))
HOURS = tuple(Part("hours", number) for number in range(24))
START, AFTER_BREAK, LATE_IN_STRETCH = Part("start"), Part("break"), Part("stretch")


class Comparison(NamedTuple):
    date: date
    size: int
    inside: float
    outside: float
    sample: Sample


@dataclass
class ScoredDay:
    date: date
    scores: list[int]
    places: dict[Part, list[int]]  # where in the scores each part is

    @cached_property
    def comparisons(self) -> dict[Part, Comparison]:
        """Each part against the same day's other scores, so that good and bad weeks cancel out."""
        scores, total, compared = self.scores, sum(self.scores), {}
        chance = {n: variance_of_stretches(scores, n) for n in set(map(len, self.places.values())) if n}
        for part, places in self.places.items():
            count, others = len(places), len(scores) - len(places)
            if count >= (6 if part.of == "hours" else 2) and others >= 4:
                inside = sum(scores[at] for at in places)
                sample = Sample(inside / count - total / len(scores), chance[count])
                compared[part] = Comparison(
                    self.date, count, inside / count, (total - inside) / others, sample
                )
        return compared

    def without(self, part: Part) -> "ScoredDay":
        gone = set(self.places.get(part, ()))
        moved = {old: new for new, old in enumerate(at for at in range(len(self.scores)) if at not in gone)}
        places = {each: [moved[at] for at in held if at in moved] for each, held in self.places.items()}
        return ScoredDay(self.date, [self.scores[at] for at in moved], places)


@dataclass(frozen=True)
class History:
    days: Sequence[ScoredDay]
    focused: dict[date, float]  # minutes, on working days that had any

    def without(self, part: Part) -> "History":
        if part in WEEKDAYS:
            return History(
                self.days, {on: m for on, m in self.focused.items() if on.weekday() != part.number}
            )
        return History([day.without(part) for day in self.days], self.focused)


def scored_day(on: date, quarters: Iterable[tuple[int, int, int]]) -> ScoredDay:
    """From each scored quarter hour's start, local hour and score, in order."""
    day, last, in_a_row = ScoredDay(on, [], {}), 0, 0
    for at, (start, hour, score) in enumerate(quarters):
        in_a_row = in_a_row + 1 if at and start - last == QUARTER else 1
        parts = [HOURS[hour], HOURS[hour - 1]]
        if in_a_row <= AT_THE_START:
            parts.append(START if in_a_row == at + 1 else AFTER_BREAK)
        elif in_a_row > LONG_STRETCH:
            parts.append(LATE_IN_STRETCH)
        for part in parts:
            day.places.setdefault(part, []).append(at)
        day.scores.append(score)
        last = start
    return day


def with_hours(day: Day, scores: Iterable[tuple[int, int]]) -> list[tuple[int, int, int]]:
    first = local(day.start, day.zone)
    if first.utcoffset() != local(day.end, day.zone).utcoffset():
        return [(start, local(start, day.zone).hour, score) for start, score in scores]
    midnight = day.start - first.hour * HOUR - first.minute * MINUTE  # many times quicker than the zone
    return [(start, (start - midnight) // HOUR % 24, score) for start, score in scores]
