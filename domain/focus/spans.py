"""A span is one report of what was on a screen. Stored spans are always joined."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from domain.focus.ranges import Range, cut, mask, union
from domain.time import SECOND

ANY_DEVICE = ""
LONGEST_TITLE = 1_000
FILLED_GAP = 5 * SECOND


class Kind(StrEnum):
    WINDOW = "window"
    TAB = "tab"
    EDITOR = "editor"
    AWAY = "away"
    MANUAL = "manual"
    ROOM = "room"
    # Marks last no time and count for none. They are spans so that all that keeps a title private,
    # lets it expire or exports it holds for them too.
    BEAT = "beat"
    OPENED = "opened"
    CLOSED = "closed"
    NOTE = "note"
    PUSH = "push"
    PULL_OPENED = "pull_opened"
    PULL_MERGED = "pull_merged"
    CHECKS_PASSED = "checks_passed"
    CHECKS_FAILED = "checks_failed"
    # These are drawn between marks, and drawn again when another arrives.
    BEAT_RUN = "beat_run"
    PHONE = "phone"


IN_AN_EDITOR = (Kind.EDITOR, Kind.BEAT, Kind.BEAT_RUN)


class Content(NamedTuple):
    kind: Kind
    device: str = ""
    app: str = ""  # for a tab, its browser
    title: str = ""
    url: str = ""
    audible: bool = False
    private: bool = False
    # Set where the verdict came with the span instead of being read from its title.
    label: str = ""
    category: str = ""


class Span(NamedTuple):
    start: int
    end: int
    content: Content


@dataclass(frozen=True)
class Drawing:
    """How one kind of span follows from marks."""

    marks: tuple[Kind, ...]
    drawn: Kind
    reach: int  # no mark bears on a moment that is further from it
    draw: Callable[[Sequence[Span]], Iterable[Span]]  # from marks in order


def join(spans: Iterable[Span]) -> list[Span]:
    """Makes one of equal spans that touch or overlap, so that order, repeats and splits cannot matter."""
    ranges: dict[Content, list[Range]] = defaultdict(list)
    for span in spans:
        ranges[span.content].append((span.start, span.end))
    return sorted(Span(start, end, content) for content, own in ranges.items() for start, end in union(own))


def outside(span: Span, start: int, end: int) -> list[Span]:
    """What is left of a span when a stretch is taken out."""
    parts = cut(span.start, span.end, mask([(start, end)]))
    return [Span(part.start, part.end, span.content) for part in parts if not part.value]


def inside(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """The parts that lie within a stretch."""
    parts = (Span(max(span.start, start), min(span.end, end), span.content) for span in spans)
    return [part for part in parts if part.start < part.end]


def affected(removed: Iterable[Span], added: Iterable[Span]) -> list[Range]:
    """Where scores may change when some stored spans replace others."""
    old_ends = {(span.start, span.content): span.end for span in removed}
    # A span that only grew changes nothing before its old end.
    ranges = [(old_ends.pop((span.start, span.content), span.start), span.end) for span in added]
    ranges += [(start, end) for (start, _), end in old_ends.items()]
    return union((min(edges) - FILLED_GAP, max(edges) + FILLED_GAP) for edges in ranges)
