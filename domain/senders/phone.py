"""A phone says only that an app opened or closed, and any such report can get lost."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.focus.spans import Drawing, Kind, Span
from domain.time import HOUR, MINUTE, SECOND

WITHOUT_A_CLOSE = 15 * MINUTE
# A close that comes later than this more likely belongs to an opening that got lost.
LONGEST_USE = 4 * HOUR
# At a switch, the new app's opening may be reported before the old one's close.
CLOSE_LAGS_BY = 10 * SECOND
# It is looked for past only so many openings, or an automation in a loop would cost quadratic time.
MOST_OPENED_MEANWHILE = 10


def uses(now: int) -> Drawing:
    def draw(marks: Sequence[Span]) -> Iterator[Span]:
        devices: dict[str, list[Span]] = defaultdict(list)
        for mark in sorted(marks, key=lambda mark: (mark.start, mark.content.kind is Kind.CLOSED)):
            devices[mark.content.device].append(mark)
        for own in devices.values():
            for index, mark in enumerate(own):
                if mark.content.kind is Kind.OPENED:
                    yield Span(mark.start, _end(own, index, now), mark.content._replace(kind=Kind.PHONE))

    return Drawing((Kind.OPENED, Kind.CLOSED), Kind.PHONE, LONGEST_USE + CLOSE_LAGS_BY, draw)


def _end(marks: Sequence[Span], index: int, now: int) -> int:
    opened, replaced_at, opened_meanwhile = marks[index], None, 0
    for later in (marks[position] for position in range(index + 1, len(marks))):
        if (
            later.start - opened.start > LONGEST_USE
            or later.start > (replaced_at or later.start) + CLOSE_LAGS_BY
            or opened_meanwhile > MOST_OPENED_MEANWHILE
        ):
            break
        if later.content.kind is Kind.OPENED:
            replaced_at = replaced_at or later.start
            opened_meanwhile += 1
        elif _closes(later, opened, replaced=replaced_at is not None):
            return replaced_at or later.start
    return min(replaced_at or now, opened.start + WITHOUT_A_CLOSE)


def _closes(close: Span, opened: Span, *, replaced: bool) -> bool:
    """A close that names no app, such as the screen going off, is that of whichever is in front."""
    app = close.content.app
    return app.casefold() == opened.content.app.casefold() if app else not replaced
