import json
from collections.abc import Iterable

from domain.habits.preferences import Learned
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Row, Session, readable

_LEARNED = ("preferences", "overrides")
CONTROL_RESET = declare_tombstone(
    "control",
    *(f"DELETE FROM {table} WHERE member_id = {THEY} AND control = :part" for table in _LEARNED),
    names=" UNION ".join(f"SELECT control FROM {table} WHERE member_id = {THEY}" for table in _LEARNED),
)


def _learned(row: Row) -> Learned:
    return Learned(
        *(row["control"], row["context"], json.loads(row["value"])),
        *(float(row["confidence"]), int(row["occurrences"]), int(row["chosen_at"])),
    )


def _where(db: Session, condition: str, *parameters: object) -> list[Learned]:
    rows = db.rows(f"SELECT * FROM preferences WHERE {condition} ORDER BY control, context", *parameters)
    return list(readable("preferences", _learned, rows))


def of_member(db: Session, member_id: int) -> list[Learned]:
    return _where(db, "member_id = ?", member_id)


def of_control(db: Session, member_id: int, control: str) -> list[Learned]:
    return _where(db, "member_id = ? AND control = ?", member_id, control)


def get(db: Session, member_id: int, control: str, context: str) -> Learned | None:
    found = _where(db, "member_id = ? AND control = ? AND context = ?", member_id, control, context)
    return found[0] if found else None


def count(db: Session, member_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM preferences WHERE member_id = ?", member_id))


def save(db: Session, member_id: int, learned: Learned) -> None:
    key = {"member_id": member_id, "control": learned.control, "context": learned.context}
    values = {
        "value": json.dumps(learned.value),
        "confidence": learned.confidence,
        "occurrences": learned.occurrences,
        "chosen_at": learned.chosen_at,
    }
    db.put("preferences", key, values)


def remove(db: Session, member_id: int, gone: Iterable[Learned]) -> None:
    db.run_many(
        "DELETE FROM preferences WHERE member_id = ? AND control = ? AND context = ?",
        ((member_id, learned.control, learned.context) for learned in gone),
    )


def forget(db: Session, member_id: int, control: str | None) -> int:
    """Without a control, all. Returns how many went."""
    return db.run(
        "DELETE FROM preferences WHERE member_id = ? AND control = COALESCE(?, control)", member_id, control
    )
