import json

from domain.habits.preferences import Choice
from storage.session import Row, Session, check_numbers, readable


def _choice(row: Row) -> Choice:
    check_numbers(row["at"], row["serial"])
    suggested, chosen = json.loads(row["suggested"]), json.loads(row["chosen"])
    return Choice(row["control"], row["context"], row["at"], suggested, chosen, row["serial"])


def since(db: Session, member_id: int, control: str, context: str, start: int) -> list[Choice]:
    rows = db.rows(
        """SELECT * FROM overrides WHERE member_id = ? AND control = ? AND context = ? AND at >= ?
        ORDER BY at, serial""",
        *(member_id, control, context, start),
    )
    return list(readable("overrides", _choice, rows))


def between(db: Session, member_id: int, start: int, end: int) -> list[Choice]:
    rows = db.rows(
        """SELECT * FROM overrides WHERE member_id = ? AND at >= ? AND at < ?
        ORDER BY at, control, context, serial""",
        *(member_id, start, end),
    )
    return list(readable("overrides", _choice, rows))


def count(db: Session, member_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM overrides WHERE member_id = ?", member_id))


def controls(db: Session, member_id: int) -> list[str]:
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


def add(db: Session, member_id: int, choice: Choice) -> bool:
    """False where it is there already."""
    return bool(
        db.run(
            """INSERT INTO overrides (member_id, control, context, at, serial, suggested, chosen)
            VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
            *(member_id, choice.control, choice.context, choice.at, choice.serial),
            *(json.dumps(choice.suggested), json.dumps(choice.chosen)),
        )
    )


def remove_at(db: Session, member_id: int, control: str, at: int) -> None:
    db.run("DELETE FROM overrides WHERE member_id = ? AND at = ? AND control = ?", member_id, at, control)


def trim(db: Session, member_id: int, kept: int) -> None:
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


def forget(db: Session, member_id: int, control: str | None) -> int:
    """Without a control, all. Returns how many went."""
    return db.run(
        "DELETE FROM overrides WHERE member_id = ? AND control = COALESCE(?, control)", member_id, control
    )
