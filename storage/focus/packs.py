"""Older spans, many to a row. People return to the same windows, so a pack holds each of them once.

A pack is plain JSON: the contents, then three numbers for each span. They are its distance from
the end of the one before, its length, and which content it has. Only `spans.py` comes here.
"""

import json
from collections.abc import Callable, Collection, Iterator

from domain.categories.model import Category
from domain.focus.spans import Content, Kind, Span
from domain.time import DAY, HOUR
from storage.session import Row, Session, parsed

STARTS_WITHIN, LONGEST_SPAN = DAY, HOUR  # together they bound how far back a search must look
_REACH = STARTS_WITHIN + LONGEST_SPAN


def add(db: Session, member_id: int, spans: list[Span]) -> None:
    start = min(span.start for span in spans)
    row = db.row(
        "SELECT start_at, spans FROM span_packs WHERE member_id = ? AND start_at = ?", member_id, start
    )
    _save(db, member_id, start, {*spans, *(_spans(row) if row else ())})


def touching(db: Session, member_id: int, start: int, end: int) -> list[Span]:
    return [span for row in _rows(db, member_id, start, end) for span in _spans(row, start, end)]


def starting_between(db: Session, member_id: int, start: int, end: int) -> Iterator[Span]:
    """In order. Packs overlap where spans came late, so a span waits until no pack can precede it."""
    waiting: list[Span] = []
    for row in _rows(db, member_id, start, end):
        yield from (span for span in waiting if span.start < row[0])
        later = [span for span in waiting if span.start >= row[0]]
        waiting = sorted([*later, *(span for span in _spans(row) if start <= span.start < end)])
    yield from waiting


def last_start_before(db: Session, member_id: int, at: int) -> int | None:
    sql = "SELECT MAX(start_at) FROM span_packs WHERE member_id = ? AND start_at < ?"
    while (last := db.value(sql, member_id, at)) is not None:
        if starts := [span.start for span in starting_between(db, member_id, last, at)]:
            return starts[-1]
        at = last  # that pack's early spans have been removed
    return None


def remove(db: Session, member_id: int, start: int, end: int, unwanted: Callable[[Span], bool]) -> None:
    """From the packs that touch the stretch. One that cannot be read goes whole, so that it expires too."""
    for row in list(_rows(db, member_id, start, end)):
        held = _spans(row)
        if not (kept := [span for span in held if not unwanted(span)]):
            db.run("DELETE FROM span_packs WHERE member_id = ? AND start_at = ?", member_id, row[0])
        elif len(kept) < len(held):
            _save(db, member_id, row[0], kept)


def _rows(db: Session, member_id: int, start: int, end: int) -> Iterator[Row]:
    return db.stream(
        """SELECT start_at, spans FROM span_packs
        WHERE member_id = ? AND start_at BETWEEN ? AND ? AND end_at >= ? ORDER BY start_at""",
        *(member_id, start - _REACH, end, start),
    )


def _save(db: Session, member_id: int, start: int, spans: Collection[Span]) -> None:
    contents: dict[Content, int] = {}
    numbers: list[int] = []
    reached = last_end = start
    for span in sorted(spans):
        numbers += (
            span.start - reached,
            span.end - span.start,
            contents.setdefault(span.content, len(contents)),
        )
        reached, last_end = span.end, max(last_end, span.end)
    text = json.dumps([list(map(_trimmed, contents)), numbers], separators=(",", ":"), ensure_ascii=False)
    values = {"end_at": last_end, "how_many": len(spans), "spans": text}
    db.put("span_packs", {"member_id": member_id, "start_at": start}, values)


def _trimmed(content: Content) -> list[object]:
    fields: list[object] = list(content)
    while not fields[-1]:
        fields.pop()
    return fields


def _spans(row: Row, start: float = -float("inf"), end: float = float("inf")) -> list[Span]:
    """Those that touch the stretch."""

    def read(row: Row) -> list[Span]:
        reached, (listed, numbers) = row[0], json.loads(row[1])
        times = []
        for gap, length, index in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
            reached += gap + length
            if reached >= start and reached - length <= end:
                times.append((reached - length, reached, index))
        by_index = dict(enumerate(listed))
        contents = {index: _content(*by_index[index]) for index in {index for _, _, index in times}}
        return [Span(begin, until, contents[index]) for begin, until, index in times]

    return parsed("span_packs", read, row) or []


def _content(kind: str, *rest: str) -> Content:
    content = Content(Kind(kind), *rest)  # type: ignore[arg-type]
    if content.category:
        Category(content.category)
    return content
