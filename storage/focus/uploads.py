"""Slices of large requests that are saved but not yet applied."""

from collections.abc import Iterator, Sequence

from storage import allowances
from storage.registry import declare_queue
from storage.session import Session

declare_queue("uploads", table="upload_slices")


def add(db: Session, member_id: int, slices: Sequence[str]) -> None:
    allowances.use(db, member_id, sum(map(len, slices)))
    last = db.value("SELECT MAX(position) FROM upload_slices WHERE member_id = ?", member_id) or 0
    db.run_many(
        "INSERT INTO upload_slices (member_id, position, spans) VALUES (?, ?, ?)",
        ((member_id, position, spans) for position, spans in enumerate(slices, last + 1)),
    )


def take_first(db: Session, member_id: int) -> str | None:
    row = db.row(
        "SELECT position, spans FROM upload_slices WHERE member_id = ? ORDER BY position LIMIT 1", member_id
    )
    if row is None:
        return None
    db.run("DELETE FROM upload_slices WHERE member_id = ? AND position = ?", member_id, row["position"])
    allowances.use(db, member_id, -len(row["spans"]))
    return str(row["spans"])


def of_member(db: Session, member_id: int) -> Iterator[str]:
    rows = db.stream("SELECT spans FROM upload_slices WHERE member_id = ? ORDER BY position", member_id)
    return (row[0] for row in rows)


def waiting(db: Session, member_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM upload_slices WHERE member_id = ?", member_id))
