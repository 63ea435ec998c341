"""Sources and their tokens, and a day's notes."""

from collections.abc import Collection
from typing import NamedTuple

from domain.focus.spans import SpanKind
from domain.sources import ON_GITHUB, Note, Source, SourceFailure, SourceKind, no_token
from storage.registry import declare_tombstone
from storage.session import Row, Session, readable

_COLUMNS = """sources.id, member_id, name, kind, created_at, heard_at, error_at, error, login, webhook_id,
    sources.channel_id, read_until"""
_HOLDERS = f"""SELECT token_hash, zone, blocked.user_id, {_COLUMNS} FROM sources
    JOIN members ON members.id = member_id LEFT JOIN blocked ON blocked.user_id = member_id"""

SOURCE_REVOKED = declare_tombstone(
    "source", "DELETE FROM sources WHERE id = :id AND created_at <= :at", permanent=True
)


_WITHIN = "FROM spans WHERE member_id = ? AND scale = 0 AND start_at >= ? AND start_at < ?"
_ON_GITHUB = f"kind IN ({', '.join(repr(kind.value) for kind in ON_GITHUB)})"
_NOTE = f"kind = '{SpanKind.NOTE}'"


class Holder(NamedTuple):
    """A source, and as much of its member as a request needs."""

    source: Source
    zone: str
    blocked: bool


def _source(row: Row) -> Source:
    source_id, member_id, name, kind, created_at, heard_at, error_at, error, *rest = row
    failure = SourceFailure(error_at, error) if error_at else None
    return Source(source_id, member_id, name, SourceKind(kind), created_at, heard_at, failure, *rest)


def _holder(row: Row) -> Holder:
    _, zone, blocked_id, *source = row
    return Holder(_source(source), zone, blocked_id is not None)


def get(db: Session, source_id: str) -> Source | None:
    row = db.row(f"SELECT {_COLUMNS} FROM sources WHERE id = ?", source_id)
    return _source(row) if row else None


def by_token(db: Session, token_hash: str) -> Source | None:
    row = db.row(f"SELECT {_COLUMNS} FROM sources WHERE token_hash = ?", token_hash)
    return _source(row) if row else None


def holders(db: Session, token_hashes: Collection[str]) -> dict[str, Holder]:
    places = 1 << (len(token_hashes) - 1).bit_length()  # a few sizes, so that the statements stay prepared
    padded = [*token_hashes, *[""] * (places - len(token_hashes))]
    rows = db.stream(f"{_HOLDERS} WHERE token_hash IN ({', '.join('?' * places)})", *padded)
    return dict(readable("sources", lambda row: (row[0], _holder(row)), rows))


def holder_by_id(db: Session, source_id: str) -> Holder | None:
    row = db.row(f"{_HOLDERS} WHERE sources.id = ?", source_id)
    return _holder(row) if row else None


def of_member(db: Session, member_id: int) -> list[Source]:
    rows = db.rows(f"SELECT {_COLUMNS} FROM sources WHERE member_id = ? ORDER BY created_at, name", member_id)
    return [_source(row) for row in rows]


def of_webhook(db: Session, webhook_id: int) -> list[Source]:
    return [
        _source(row) for row in db.rows(f"SELECT {_COLUMNS} FROM sources WHERE webhook_id = ?", webhook_id)
    ]


def paired_ids(db: Session) -> list[str]:
    return [source_id for (source_id,) in db.rows("SELECT id FROM sources WHERE webhook_id > 0")]


def signing_secret(db: Session, source_id: str) -> str:
    return db.value("SELECT secret FROM sources WHERE id = ?", source_id) or ""


def add(db: Session, source: Source, token_hash: str, secret: str = "") -> None:
    db.run(
        """INSERT INTO sources (id, member_id, name, kind, token_hash, created_at, login, secret)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        *(source.id, source.member_id, source.name, source.kind.value, token_hash, source.created_at),
        *(source.login, secret),
    )


def remove(db: Session, source_id: str) -> None:
    db.run("DELETE FROM sources WHERE id = ?", source_id)


def note_heard(db: Session, source_id: str, now: int) -> None:
    db.run("UPDATE sources SET heard_at = ? WHERE id = ?", now, source_id)


def note_heard_again(db: Session, source_id: str, now: int, since: int) -> bool:
    """False, and nothing is noted, where it is gone or has not been heard since then."""
    return (
        db.run("UPDATE sources SET heard_at = ? WHERE id = ? AND heard_at >= ?", now, source_id, since) == 1
    )


def note_failure(db: Session, source_id: str, failure: SourceFailure) -> None:
    db.run("UPDATE sources SET error_at = ?, error = ? WHERE id = ?", *failure, source_id)


def set_login(db: Session, source_id: str, login: str) -> None:
    db.run("UPDATE sources SET login = ? WHERE id = ?", login, source_id)


def pair(db: Session, source_id: str, webhook_id: int, channel_id: int, message_id: int) -> bool:
    """Uses the pairing code up. False where it was used up already."""
    changed = db.run(
        """UPDATE sources SET webhook_id = ?, channel_id = ?, read_until = ?, token_hash = ?
        WHERE id = ? AND webhook_id IS NULL""",
        *(webhook_id, channel_id, message_id, no_token(source_id), source_id),
    )
    return changed == 1


def note_read(db: Session, source_id: str, message_id: int) -> None:
    db.run(
        "UPDATE sources SET read_until = ? WHERE id = ? AND read_until < ?", message_id, source_id, message_id
    )


def offered_zone(db: Session, source_id: str) -> str:
    """The time zone that was last offered to the member because this source's device keeps it."""
    return db.value("SELECT offered_zone FROM sources WHERE id = ?", source_id) or ""


def note_offered_zone(db: Session, source_id: str, zone: str) -> None:
    db.run("UPDATE sources SET offered_zone = ? WHERE id = ?", zone, source_id)


# -- A day's notes and work on GitHub. They are marks among the spans, so all have the shortest scale.


def note_counts(db: Session, member_id: int, start: int, end: int) -> dict[SpanKind, int]:
    sql = f"SELECT kind, COUNT(*) {_WITHIN} AND ({_ON_GITHUB} OR {_NOTE}) GROUP BY kind"
    return {SpanKind(kind): count for kind, count in db.rows(sql, member_id, start, end)}


def busiest_repositories(db: Session, member_id: int, start: int, end: int, limit: int) -> list[str]:
    sql = f"""SELECT title {_WITHIN} AND {_ON_GITHUB} AND title <> ''
        GROUP BY title ORDER BY COUNT(*) DESC, title LIMIT ?"""
    return [title for (title,) in db.rows(sql, member_id, start, end, limit)]


def newest_notes(db: Session, member_id: int, start: int, end: int, limit: int) -> list[Note]:
    """In order of time. Those whose text is not stored are left out."""
    sql = f"SELECT start_at, title {_WITHIN} AND {_NOTE} AND title <> '' ORDER BY start_at DESC LIMIT ?"
    return [Note(*row) for row in reversed(db.rows(sql, member_id, start, end, limit))]


def free_note_instant(db: Session, member_id: int, at: int) -> int:
    """Equal marks at one instant would be joined, so a later one moves on by a millisecond."""
    sql = f"SELECT 1 {_WITHIN} AND ({_ON_GITHUB} OR {_NOTE})"
    while db.value(sql, member_id, at, at + 1):
        at += 1
    return at
