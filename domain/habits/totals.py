"""Lifetime totals, and the log of runs from which every member's uptime follows."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.time import MINUTE

OURS = "Daykeeper"
ORIGINS_KEPT = 50
RUNS_KEPT = 100
UPTIME_TICK = 5 * MINUTE


class Totals(NamedTuple):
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


def summed(parts: Sequence[Totals]) -> Totals:
    counts = (sum(column) for column in zip(*(part[2:] for part in parts), strict=True))
    return Totals(OURS, min(part.first_start for part in parts), *counts)


def highest(one: Totals, other: Totals) -> Totals:
    """Of two readings of the same counters."""
    return Totals(one.program, one.first_start, *map(max, one[2:], other[2:]))


def extended(runs: Sequence[Run], booted_at: int, now: int) -> list[Run]:
    """A longer silence than two ticks was a sleeping computer or a stepped clock, and is not counted."""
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
    """Joining two runs can only raise this, so it never goes back."""
    return sum(min(run.uptime, run.end - start) for run in runs if run.end > start)
