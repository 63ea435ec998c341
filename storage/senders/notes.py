"""A day's notes and work on GitHub. They are marks among the spans, so all have the shortest scale."""

from domain.focus.spans import Kind
from domain.senders.notes import ON_GITHUB, Note
from storage.session import Session

_WITHIN = "FROM spans WHERE member_id = ? AND scale = 0 AND start_at >= ? AND start_at < ?"
_ON_GITHUB = f"kind IN ({', '.join(repr(kind.value) for kind in ON_GITHUB)})"
_NOTE = f"kind = '{Kind.NOTE}'"


def counts(db: Session, member_id: int, start: int, end: int) -> dict[Kind, int]:
    sql = f"SELECT kind, COUNT(*) {_WITHIN} AND ({_ON_GITHUB} OR {_NOTE}) GROUP BY kind"
    return {Kind(kind): count for kind, count in db.rows(sql, member_id, start, end)}


def busiest_repositories(db: Session, member_id: int, start: int, end: int, limit: int) -> list[str]:
    sql = f"""SELECT title {_WITHIN} AND {_ON_GITHUB} AND title <> ''
        GROUP BY title ORDER BY COUNT(*) DESC, title LIMIT ?"""
    return [title for (title,) in db.rows(sql, member_id, start, end, limit)]


def newest(db: Session, member_id: int, start: int, end: int, limit: int) -> list[Note]:
    """In order of time. Those whose text is not stored are left out."""
    sql = f"SELECT start_at, title {_WITHIN} AND {_NOTE} AND title <> '' ORDER BY start_at DESC LIMIT ?"
    return [Note(*row) for row in reversed(db.rows(sql, member_id, start, end, limit))]


def free_instant(db: Session, member_id: int, at: int) -> int:
    """Equal marks at one instant would be joined, so a later one moves on by a millisecond."""
    sql = f"SELECT 1 {_WITHIN} AND ({_ON_GITHUB} OR {_NOTE})"
    while db.value(sql, member_id, at, at + 1):
        at += 1
    return at
