"""A member's choices, and the preferences learned from them."""

import json
from collections.abc import Iterable

from domain.habits.preferences import Choice, Learned
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Row, Session, check_numbers, readable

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


def _choice(row: Row) -> Choice:
    check_numbers(row["at"], row["serial"])
    suggested, chosen = json.loads(row["suggested"]), json.loads(row["chosen"])
    return Choice(row["control"], row["context"], row["at"], suggested, chosen, row["serial"])


def choices_since(db: Session, member_id: int, control: str, context: str, start: int) -> list[Choice]:
    rows = db.rows(
        """SELECT * FROM overrides WHERE member_id = ? AND control = ? AND context = ? AND at >= ?
        ORDER BY at, serial""",
        *(member_id, control, context, start),
    )
    return list(readable("overrides", _choice, rows))


def choices_between(db: Session, member_id: int, start: int, end: int) -> list[Choice]:
    rows = db.rows(
        """SELECT * FROM overrides WHERE member_id = ? AND at >= ? AND at < ?
        ORDER BY at, control, context, serial""",
        *(member_id, start, end),
    )
    return list(readable("overrides", _choice, rows))


def count_choices(db: Session, member_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM overrides WHERE member_id = ?", member_id))


def chosen_controls(db: Session, member_id: int) -> list[str]:
    """Those with a choice or a learned value."""
    rows = db.rows(
        """SELECT control FROM overrides WHERE member_id = ?
        UNION SELECT control FROM preferences WHERE member_id = ? ORDER BY control""",
        *(member_id, member_id),
    )
    return [row[0] for row in rows]


def next_serial(db: Session, member_id: int, choice: Choice) -> int:
    return int(
        db.value(
            """SELECT COALESCE(MAX(serial) + 1, 0) FROM overrides
            WHERE member_id = ? AND control = ? AND context = ? AND at = ?""",
            *(member_id, choice.control, choice.context, choice.at),
        )
    )


def add_choice(db: Session, member_id: int, choice: Choice) -> bool:
    """False where it is there already."""
    return bool(
        db.run(
            """INSERT INTO overrides (member_id, control, context, at, serial, suggested, chosen)
            VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
            *(member_id, choice.control, choice.context, choice.at, choice.serial),
            *(json.dumps(choice.suggested), json.dumps(choice.chosen)),
        )
    )


def remove_choice_at(db: Session, member_id: int, control: str, at: int) -> None:
    db.run("DELETE FROM overrides WHERE member_id = ? AND at = ? AND control = ?", member_id, at, control)


def trim_choices(db: Session, member_id: int, kept: int) -> None:
    newest_to_go = db.row(
        """SELECT at, control, context, serial FROM overrides WHERE member_id = ?
        ORDER BY at DESC, control DESC, context DESC, serial DESC LIMIT 1 OFFSET ?""",
        *(member_id, kept),
    )
    if newest_to_go:
        db.run(
            "DELETE FROM overrides WHERE member_id = ? AND (at, control, context, serial) <= (?, ?, ?, ?)",
            *(member_id, *newest_to_go),
        )


def forget_choices(db: Session, member_id: int, control: str | None) -> int:
    """Without a control, all. Returns how many went."""
    return db.run(
        "DELETE FROM overrides WHERE member_id = ? AND control = COALESCE(?, control)", member_id, control
    )
