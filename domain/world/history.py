"""A member's days, as insights look at them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from domain.focus.days import Day
from domain.time import HOUR, MINUTE, QUARTER, local
from domain.world.contrast import Sample, running_sums, variance_of_stretches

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
    _compared: dict[Part, Comparison | None] = field(default_factory=dict)

    @cached_property
    def _sums(self) -> tuple[float, ...]:
        return running_sums(self.scores)

    def comparison(self, part: Part) -> Comparison | None:
        """The part against the same day's other scores, so that good and bad weeks cancel out."""
        if part not in self._compared:
            self._compared[part] = self._compare(part)
        return self._compared[part]

    def _compare(self, part: Part) -> Comparison | None:
        scores, places = self.scores, self.places[part]
        count, others = len(places), len(scores) - len(places)
        if count < (6 if part.of == "hours" else 2) or others < 4:
            return None
        inside, total = sum(map(scores.__getitem__, places)), self._sums[len(scores)]
        sample = Sample(inside / count - total / len(scores), variance_of_stretches(self._sums, count))
        return Comparison(self.date, count, inside / count, (total - inside) / others, sample)

    def without(self, part: Part) -> "ScoredDay":
        gone = set(self.places.get(part, ()))
        if not gone:
            return self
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
    scores, places, last, in_a_row = [], defaultdict[Part, list[int]](list), 0, 0
    for at, (start, hour, score) in enumerate(quarters):
        in_a_row = in_a_row + 1 if at and start - last == QUARTER else 1
        places[HOURS[hour]].append(at)
        places[HOURS[hour - 1]].append(at)
        if in_a_row <= AT_THE_START:
            places[START if in_a_row == at + 1 else AFTER_BREAK].append(at)
        elif in_a_row > LONG_STRETCH:
            places[LATE_IN_STRETCH].append(at)
        scores.append(score)
        last = start
    return ScoredDay(on, scores, dict(places))


def with_hours(day: Day, scores: Iterable[tuple[int, int]]) -> list[tuple[int, int, int]]:
    first = local(day.start, day.zone)
    if first.utcoffset() != local(day.end, day.zone).utcoffset():
        return [(start, local(start, day.zone).hour, score) for start, score in scores]
    midnight = day.start - first.hour * HOUR - first.minute * MINUTE  # many times quicker than the zone
    return [(start, (start - midnight) // HOUR % 24, score) for start, score in scores]
