"""A phone says only that an app opened or closed, and any such report can get lost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from domain.focus.spans import Drawing, Kind, Span
from domain.time import HOUR, MINUTE, QUARTER, SECOND, quarter_of

WITHOUT_A_CLOSE = 15 * MINUTE
# A close that comes later than this more likely belongs to an opening that got lost.
LONGEST_USE = 4 * HOUR
# At a switch, the new app's opening may be reported before the old one's close.
CLOSE_LAGS_BY = 10 * SECOND
# It is looked for past only so many openings, or an automation in a loop would cost quadratic time.
MOST_OPENED_MEANWHILE = 10
# Long enough for a nudge to come while they scroll, and not as they stop.
BELIEVED_OPEN_FOR = HOUR


def left_open(marks: Sequence[Span]) -> list[Span]:
    """Each phone's last opening, where its close is to be expected because the one before had one."""
    last_two = (own[-2:] for own in _by_device(marks))
    return [two[1] for two in last_two if [mark.content.kind for mark in two] == [Kind.CLOSED, Kind.OPENED]]


def next_look_at(opened: Span, now: int) -> int | None:
    """While it is believed open, and once more when its close can no longer come."""
    if now < opened.start + BELIEVED_OPEN_FOR:
        return quarter_of(now) + QUARTER
    return quarter_of(opened.start + LONGEST_USE) + QUARTER if now <= opened.start + LONGEST_USE else None


def uses(now: int, believed_open: Sequence[Span] = ()) -> Drawing:
    def draw(marks: Sequence[Span]) -> Iterator[Span]:
        for own in _by_device(marks):
            for index, mark in enumerate(own):
                if mark in believed_open and now - mark.start <= LONGEST_USE:
                    end = min(now, mark.start + BELIEVED_OPEN_FOR)
                elif mark.content.kind is Kind.OPENED:
                    end = _end(own, index, now)
                else:
                    continue
                yield Span(mark.start, end, mark.content._replace(kind=Kind.PHONE))

    return Drawing((Kind.OPENED, Kind.CLOSED), Kind.PHONE, LONGEST_USE + CLOSE_LAGS_BY, draw)


def _by_device(marks: Sequence[Span]) -> Iterable[list[Span]]:
    devices: dict[str, list[Span]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (mark.start, mark.content.kind is Kind.CLOSED)):
        devices[mark.content.device].append(mark)
    return devices.values()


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
