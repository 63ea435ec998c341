"""How far each staged import has been applied. It moves in the same unit as the step."""

from typing import NamedTuple

from storage.session import Session


class Position(NamedTuple):
    applied: int = 0  # bytes of the staged file
    finished_at: int | None = None
    error: str = ""


def get(db: Session, name: str) -> Position:
    row = db.row("SELECT applied, finished_at, error FROM imports WHERE name = ?", name)
    return Position(*row) if row else Position()


def save(db: Session, name: str, member_id: int | None, position: Position) -> None:
    db.put("imports", {"name": name}, {"member_id": member_id, **position._asdict()})


def running(db: Session, member_id: int) -> list[str]:
    rows = db.rows("SELECT name FROM imports WHERE member_id = ? AND finished_at IS NULL", member_id)
    return [name for (name,) in rows]


def unfinished(db: Session) -> list[tuple[str, int, Position]]:
    """Each one's name, its member or 0, and how far it is."""
    rows = db.rows("SELECT name, member_id, applied FROM imports WHERE finished_at IS NULL")
    return [(name, owner or 0, Position(applied)) for name, owner, applied in rows]


def expire(db: Session, before: int) -> None:
    db.run("DELETE FROM imports WHERE finished_at < ?", before)
