"""The interaction log."""

from collections.abc import Iterator
from operator import sub

from domain.mood.model import CALM, Emotion, Entry, Levels
from storage.session import Row, Session, readable

_COLUMNS = "at, type, message, confidence, levels"
_MILLION = 10**6
_CALM = round(CALM * _MILLION)


def _millionths(levels: Levels) -> list[int]:
    return [round(round(levels.get(emotion, 0), 6) * _MILLION) for emotion in Emotion]


def _levels(entry: Entry) -> str:
    """How far from calm each emotion was, its change, and its momentum. Most are zero, and left blank."""
    before, after, momentum = map(_millionths, (entry.before, entry.after, entry.momentum))
    numbers = [*(level - _CALM for level in before), *map(sub, after, before), *momentum]
    return ",".join(str(number or "") for number in numbers).rstrip(",")


def _parts(levels: str) -> list[list[float]]:
    count = len(Emotion)
    numbers = [int(number or 0) for number in levels.split(",")] + [0] * 3 * count
    before = [_CALM + number for number in numbers[:count]]
    after = [level + change for level, change in zip(before, numbers[count:], strict=False)]
    return [[n / _MILLION for n in part] for part in (before, after, numbers[2 * count : 3 * count])]


def _entry(row: Row) -> Entry:
    at, kind, message, confidence, levels = row
    before, after, momentum = (dict(zip(Emotion, part, strict=True)) for part in _parts(str(levels)))
    return Entry(at, kind, before, after, momentum, message, confidence)


def add(db: Session, member_id: int, entry: Entry) -> None:
    db.run(
        f"""INSERT INTO mood_log (member_id, ordinal, {_COLUMNS})
        SELECT ?, COALESCE(MAX(ordinal) + 1, 0), ?, ?, ?, ?, ?
        FROM mood_log WHERE member_id = ? AND at = ?""",
        *(member_id, entry.at, str(entry.type), entry.message, entry.confidence, _levels(entry)),
        *(member_id, entry.at),
    )


def holds(db: Session, member_id: int, entry: Entry) -> bool:
    then = between(db, member_id, entry.at, entry.at + 1)
    return (str(entry.type), _levels(entry)) in [(stored.type, _levels(stored)) for stored in then]


def between(db: Session, member_id: int, start: int, end: int) -> Iterator[Entry]:
    sql = f"SELECT {_COLUMNS} FROM mood_log WHERE member_id = ? AND at >= ? AND at < ? ORDER BY at, ordinal"
    return readable("mood_log", _entry, db.stream(sql, member_id, start, end))


def newest(db: Session, member_id: int, limit: int, *, before: int = 2**62) -> list[Entry]:
    rows = db.rows(
        f"""SELECT {_COLUMNS} FROM mood_log WHERE member_id = ? AND at < ?
        ORDER BY at DESC, ordinal DESC LIMIT ?""",
        *(member_id, before, limit),
    )
    return list(readable("mood_log", _entry, rows))


def trim(db: Session, member_id: int, keep: int) -> None:
    db.run(
        """DELETE FROM mood_log WHERE member_id = ? AND at < (
            SELECT at FROM mood_log WHERE member_id = ? ORDER BY at DESC LIMIT 1 OFFSET ?)""",
        *(member_id, member_id, keep - 1),
    )


def expire_text(db: Session, before: int) -> int:
    return db.run("UPDATE mood_log SET message = '' WHERE at < ? AND message <> ''", before)


def remove_until(db: Session, member_id: int, kind: str, until: int) -> None:
    db.run("DELETE FROM mood_log WHERE member_id = ? AND at <= ? AND type = ?", member_id, until, str(kind))


def first_at(db: Session, member_id: int, kind: str) -> int | None:
    at: int | None = db.value(
        "SELECT MIN(at) FROM mood_log WHERE member_id = ? AND type = ?", member_id, str(kind)
    )
    return at
