"""Behaviour points, each a quarter hour with its context, and lifetime totals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from domain.focus.categories import Category
from domain.focus.intervals import Use
from domain.time import MINUTE

LOW_BATTERY = 30  # percent
IDLE = "idle"  # the workload where nothing was active lately
OTHER = "other"
_BY_CATEGORY = {Category.PRODUCTIVE: "productive", Category.DISTRACTING: "distracting"}

POINTS_KEPT = 10_000
ENOUGH_POINTS = 100  # for any prediction
ENOUGH_IN_SLOT = 5  # for a claim about one hour

OWN_PROGRAM = "Daykeeper"
ORIGINS_KEPT = 50
RUNS_KEPT = 100
UPTIME_TICK = 5 * MINUTE


# The context: power, purpose and workload


class Power(StrEnum):
    AC = "ac"
    BATTERY = "battery"
    LOW_BATTERY = "low_battery"
    UNKNOWN = "unknown"  # no device has reported lately


class Purpose(StrEnum):
    SPRINT = "sprint"
    WORK = "work"
    OFF = "off"


class ChoiceContext(NamedTuple):
    power: Power
    intent: Purpose
    workload: str

    @property
    def name(self) -> str:
        return "_".join(self)


def power_of(on_battery: bool, percent: float | None) -> Power:
    if not on_battery:
        return Power.AC
    return Power.LOW_BATTERY if percent is not None and percent < LOW_BATTERY else Power.BATTERY


def context_named(name: str) -> ChoiceContext | None:
    """Parses a context's name. None for a name that another program made up."""
    try:
        power, intent, workload = name.rsplit("_", 2)
        return ChoiceContext(Power(power), Purpose(intent), workload)
    except ValueError:
        return None


def distance(one: ChoiceContext, other: ChoiceContext) -> int | None:
    """In how many parts the contexts differ only because one is unknown. None if they contradict."""
    unknown = 0
    for mine, theirs in zip(one, other, strict=True):
        if mine != theirs:
            if not {mine, theirs} & {Power.UNKNOWN, IDLE}:
                return None
            unknown += 1
    return unknown


# Behaviour points


class Point(NamedTuple):
    start: int
    day: int  # the local date's ordinal
    hour: int
    score: int | None
    intent: str
    workload: str
    power: str = Power.UNKNOWN
    battery: float | None = None
    cpu_temp: float | None = None
    gpu_temp: float | None = None
    actions: int = 0  # nudges sent

    @property
    def weekday(self) -> int:
        return weekday_of(self.day)


def weekday_of(day: int) -> int:
    """Monday is 0."""
    return (day - 1) % 7


def completed(point: Point, other: Point) -> Point:
    """The point, filled in with what another record of the same quarter hour knows."""
    if point.power == Power.UNKNOWN:
        point = point._replace(
            power=other.power, battery=other.battery, cpu_temp=other.cpu_temp, gpu_temp=other.gpu_temp
        )
    return point._replace(actions=max(point.actions, other.actions))


def main_workload(uses: Iterable[Use], kinds: Mapping[str, str]) -> str:
    """The kind of activity that took the most time."""
    times: dict[str, int] = defaultdict(int)
    for use in uses:
        times[_kind(use, kinds)] += use.time
    return max(sorted(times), key=times.__getitem__, default=IDLE)


def _kind(use: Use, kinds: Mapping[str, str]) -> str:
    kind = kinds.get(use.label, OTHER)
    if kind == "video" and use.category is Category.PRODUCTIVE:
        return "study"  # a lecture
    return _BY_CATEGORY.get(use.category, OTHER) if kind == OTHER else kind


# Lifetime totals, and the log of runs from which every member's uptime is worked out


class LifetimeTotals(NamedTuple):
    """What one program counted for a member since its first start."""

    program: str
    first_start: int
    cycles: int = 0
    actions: int = 0
    conflicts: int = 0
    uptime: int = 0


class Run(NamedTuple):
    start: int
    end: int
    uptime: int  # less than its length where it stands for several


def summed(parts: Sequence[LifetimeTotals]) -> LifetimeTotals:
    counts = (sum(column) for column in zip(*(part[2:] for part in parts), strict=True))
    return LifetimeTotals(OWN_PROGRAM, min(part.first_start for part in parts), *counts)


def highest(one: LifetimeTotals, other: LifetimeTotals) -> LifetimeTotals:
    """Merges two readings of the same counters."""
    return LifetimeTotals(one.program, one.first_start, *map(max, one[2:], other[2:]))


def extended(runs: Sequence[Run], booted_at: int, now: int) -> list[Run]:
    """The log with the time up to now added. A gap of over two ticks was sleep, and is not counted."""
    log = list(runs)
    start = max(booted_at, now - 2 * UPTIME_TICK, log[-1].end if log else 0)
    if start >= now:
        return log
    log.append(Run(start, now, now - start))
    gaps = [(log[index].start - log[index - 1].end, index) for index in range(1, len(log))]
    if gaps and (min(gaps)[0] == 0 or len(log) > RUNS_KEPT):
        index = min(gaps)[1]
        before, after = log[index - 1 : index + 1]
        log[index - 1 : index + 1] = [Run(before.start, after.end, before.uptime + after.uptime)]
    return log


def uptime_since(runs: Sequence[Run], start: int) -> int:
    """The uptime since `start`. Merging two runs can only raise it, so it never goes back."""
    return sum(min(run.uptime, run.end - start) for run in runs if run.end > start)
