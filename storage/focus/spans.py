"""A span has a row of its own at first, and later goes into a pack. Callers see no difference."""

import functools
import hashlib
import heapq
from collections.abc import Collection, Iterable, Iterator

from domain.categories.model import Category
from domain.focus.spans import IN_AN_EDITOR, Content, Kind, Span
from domain.time import MINUTE
from storage import allowances
from storage.focus import packs
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Row, Session, check_numbers, readable

_ROW_BYTES = 80
_SHORT, _MEDIUM = MINUTE, packs.LONGEST_SPAN
A_PACK = 1_000
# The others are few, and some are counted and listed by SQL.
_PACKED = (Kind.WINDOW, Kind.TAB, Kind.AWAY, *IN_AN_EDITOR, Kind.OPENED, Kind.CLOSED, Kind.PHONE)
_PACKABLE = f"member_id = ? AND scale = ? AND kind IN ({', '.join(repr(kind.value) for kind in _PACKED)})"
_COLUMNS = "start_at, end_at, kind, device, app, title, url, audible, private, label, category"
_OF_SCALE = f"""SELECT {_COLUMNS} FROM spans
    WHERE member_id = ? AND scale = ? AND start_at BETWEEN ? AND ? AND end_at >= ?"""
# Spans that were cut apart or blanked can meet a stored one that starts with them.
_ADD = f"""INSERT INTO spans (member_id, scale, start_at, fingerprint, {_COLUMNS.partition(", ")[2]})
    VALUES ({", ".join("?" * 14)}) ON CONFLICT (member_id, scale, start_at, fingerprint)
    DO UPDATE SET end_at = excluded.end_at WHERE excluded.end_at > spans.end_at"""

# The journal cannot hold a private rule's text, so every title goes, and none is stored until they say.
TITLES_ERASED = declare_tombstone(
    "titles",
    *(f"DELETE FROM {table} WHERE member_id = {THEY}" for table in ("spans", "span_packs", "upload_slices")),
    f"UPDATE days SET titles_gone = 1 WHERE member_id = {THEY}",
    f"UPDATE allowances SET used = 0 WHERE member_id = {THEY}",
    f"UPDATE members SET stores_titles = 0 WHERE id = {THEY}",
)


def _key(member_id: int, span: Span) -> tuple[int, int, int, int]:
    length = span.end - span.start
    digest = hashlib.blake2b("\0".join(map(str, span.content)).encode(), digest_size=6).digest()
    return member_id, (length > _SHORT) + (length > _MEDIUM), span.start, int.from_bytes(digest)


def _spans(rows: Iterable[Row]) -> Iterator[Span]:
    """People go back and forth between a few windows, so each is read once."""
    content_of = functools.lru_cache(A_PACK)(_content)  # for this read alone, so that no title lingers

    def span(row: Row) -> Span:
        start, end = row[0], row[1]
        check_numbers(start, end)
        return Span(start, end, content_of(row[2:]))

    return readable("spans", span, rows)


def _content(fields: Row) -> Content:
    kind, device, app, title, url, audible, private, label, category = fields
    category = category and Category(category).value
    return Content(Kind(kind), device, app, title, url, bool(audible), bool(private), label, category)


def touching(db: Session, member_id: int, start: int, end: int, *kinds: Kind) -> list[Span]:
    """Every span that overlaps or touches the stretch, or only those of some kinds."""
    names = [kind.value for kind in kinds]
    rows = db.stream(
        _touching_sql(len(names)),
        *(member_id, 0, start - _SHORT, end, start, *names),
        *(member_id, 1, start - _MEDIUM, end, start, *names),
        *(member_id, 2, 0, end, start, *names),
    )
    loose, packed = list(_spans(rows)), packs.touching(db, member_id, start, end)
    return [span for span in packed if not kinds or span.content.kind in kinds] + loose


@functools.cache
def _touching_sql(kinds: int) -> str:
    of_kinds = f" AND kind IN ({', '.join('?' * kinds)})" if kinds else ""
    return " UNION ALL ".join([_OF_SCALE + of_kinds] * 3)


def starting_between(db: Session, member_id: int, start: int, end: int) -> Iterator[Span]:
    """In order, without holding them all."""
    sql = f"""SELECT {_COLUMNS} FROM spans
        WHERE member_id = ? AND scale = ? AND start_at >= ? AND start_at < ? ORDER BY start_at"""
    of_each_scale = [_spans(db.stream(sql, member_id, scale, start, end)) for scale in range(3)]
    return heapq.merge(
        packs.starting_between(db, member_id, start, end), *of_each_scale, key=lambda span: span.start
    )


def size_of(spans: Iterable[Span]) -> int:
    """About what they take on the disk until they are packed."""
    return sum(_ROW_BYTES + len(c.device) + len(c.app) + len(c.title) + len(c.url) for _, _, c in spans)


def replace(db: Session, member_id: int, removed: Collection[Span], added: Collection[Span]) -> None:
    allowances.use(db, member_id, size_of(added) - size_of(removed))
    if removed:
        db.run_many(
            "DELETE FROM spans WHERE member_id = ? AND scale = ? AND start_at = ? AND fingerprint = ?",
            [_key(member_id, span) for span in removed],
        )
        starts = [span.start for span in removed]
        packs.remove(db, member_id, min(starts), max(starts), set(removed).__contains__)
    db.run_many(
        _ADD,
        [(*_key(member_id, span), span.end, *_values(span.content)) for span in added],
    )


def remove_starting_between(db: Session, member_id: int, start: int, end: int) -> None:
    """Reaches the unreadable ones too, which `replace` cannot name."""
    db.run(
        "DELETE FROM spans WHERE member_id = ? AND scale IN (0, 1, 2) AND start_at >= ? AND start_at < ?",
        *(member_id, start, end),
    )
    packs.remove(db, member_id, start, end - 1, lambda span: start <= span.start < end)


def first_loose(db: Session, member_id: int) -> int | None:
    """The earliest start of those that are yet to be packed."""
    return min(_loose_starts(db, member_id, skipping=0), default=None)


def pack(db: Session, member_id: int, first: int, before: int) -> None:
    """Makes one pack of the earliest."""
    full_at = [start + 1 for start in _loose_starts(db, member_id, skipping=A_PACK - 1)]
    before, found = min(before, first + packs.STARTS_WITHIN, *full_at), list[Span]()
    for scale in (0, 1):
        where, parameters = f"{_PACKABLE} AND start_at < ?", (member_id, scale, before)
        found += _spans(db.rows(f"SELECT {_COLUMNS} FROM spans WHERE {where}", *parameters))
        db.run(f"DELETE FROM spans WHERE {where}", *parameters)
    if found:
        packs.add(db, member_id, found)


def _loose_starts(db: Session, member_id: int, skipping: int) -> list[int]:
    sql = f"SELECT start_at FROM spans WHERE {_PACKABLE} ORDER BY start_at LIMIT 1 OFFSET ?"
    return [start for scale in (0, 1) for (start,) in db.rows(sql, member_id, scale, skipping)]


def _values(content: Content) -> tuple[object, ...]:
    kind, device, app, title, url, audible, private, label, category = content
    return kind.value, device, app, title, url, int(audible), int(private), label, category


def last_start_before(db: Session, member_id: int, at: int) -> int | None:
    sql = "SELECT MAX(start_at) FROM spans WHERE member_id = ? AND scale = ? AND start_at < ?"
    starts = [db.value(sql, member_id, scale, at) for scale in range(3)]
    starts.append(packs.last_start_before(db, member_id, at))
    return max((start for start in starts if start is not None), default=None)
