"""A day with its intervals folded into the meter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from domain.focus.breaks import Break, BreakKind, mask_of
from domain.focus.days import Day
from domain.focus.intervals import Interval, Use, largest_first
from domain.focus.meter import Band, Reading, advance
from domain.focus.ranges import Layer, covered
from domain.time import QUARTER


class Step(NamedTuple):
    interval: Interval
    before: Reading
    after: Reading
    on_duty: bool
    counted: bool


@dataclass(frozen=True)
class Report:
    day: Day
    steps: tuple[Step, ...]

    @property
    def band(self) -> Band:
        return self.day.meter_rules.band(self.day.meter)

    @property
    def intervals(self) -> list[Interval]:
        return [step.interval for step in self.steps]

    @cached_property
    def scored(self) -> list[Step]:
        return [step for step in self.steps if step.interval.score is not None]

    @property
    def uses(self) -> list[Use]:
        return largest_first(use for step in self.steps for use in step.interval.uses)


def fold(day: Day, intervals: Iterable[Interval], breaks: Sequence[Break] = ()) -> Report:
    done, sprints, rests = (
        mask_of(breaks, kind) for kind in (BreakKind.DONE, BreakKind.SPRINT, BreakKind.SPRINT_BREAK)
    )
    reading = Reading()
    steps = []
    in_order = sorted((interval for interval in intervals if not interval.is_empty), key=lambda i: i.start)
    last_imported = next((interval for interval in reversed(in_order) if interval.import_score), None)
    for interval in in_order:
        on_duty = (
            not day.rest
            and day.working_hours.hold(interval.start, day.zone)
            and not covered(interval.end - 1, interval.end, done)
        )
        if sprints or rests:
            on_duty = _with_sprints(on_duty, interval, sprints, rests)
        moved = advance(reading, score, day.meter_rules) if (score := interval.score) else None
        if moved and not on_duty and moved.meter < reading.meter:
            moved = None
        # An imported day keeps its recorded meter, and whatever came later goes on from there.
        if interval is last_imported and day.recorded_meter is not None:
            moved = (moved or reading)._replace(meter=day.recorded_meter)
        steps.append(Step(interval, reading, moved or reading, on_duty, counted=moved is not None))
        reading = moved or reading
    meter = reading.meter if steps or day.recorded_meter is None else day.recorded_meter
    focused = sum(step.interval.productive for step in steps)
    return Report(replace(day, meter=meter, focused=focused), tuple(steps))


def _with_sprints(
    on_duty: bool, interval: Interval, sprints: Sequence[Layer[bool]], rests: Sequence[Layer[bool]]
) -> bool:
    """A sprint and its break seldom end on a quarter hour. The break covers as much as it lasted."""
    sprinted, rested = (covered(interval.start, interval.end, each) for each in (sprints, rests))
    if rested and (interval.distracting <= rested or rested > QUARTER // 2):
        return False
    return on_duty or sprinted > QUARTER // 2
