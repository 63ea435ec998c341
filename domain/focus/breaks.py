from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from domain.focus.ranges import Layer, cut, mask
from domain.focus.spans import Kind, Span

UNTIL_RESUMED = 2**62


class BreakKind(StrEnum):
    PAUSE = "pause"  # nothing counts
    UNCOLLECTED = "uncollected"  # nothing is even stored
    DONE = "done"  # off duty: only what raises the meter counts
    # These follow from a memory or a sprint, and go with it.
    EXCUSED = "excused"  # no score
    SPRINT = "sprint"  # always on duty
    SPRINT_BREAK = "sprint_break"  # off duty


TAKEN = (BreakKind.PAUSE, BreakKind.UNCOLLECTED, BreakKind.DONE)  # by a command of their own


@dataclass(frozen=True)
class Break:
    kind: BreakKind
    start: int
    end: int


def mask_of(breaks: Iterable[Break], *kinds: BreakKind) -> list[Layer[bool]]:
    return mask((taken.start, taken.end) for taken in breaks if taken.kind in kinds)


def paused_time(breaks: Iterable[Break], spans: Iterable[Span]) -> list[Layer[bool]]:
    """What a member logs by hand counts, also where they had paused their tracker for it."""
    logged = mask((span.start, span.end) for span in spans if span.content.kind is Kind.MANUAL)
    parts = (
        part for pause in mask_of(breaks, BreakKind.PAUSE) for part in cut(pause.start, pause.end, logged)
    )
    return mask((start, end) for start, end, is_logged in parts if not is_logged)
