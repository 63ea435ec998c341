import json
from dataclasses import asdict
from datetime import date

from domain.reminders import MAX_FINISHED, MAX_WAITING, Reminder, Repeat, RepeatUnit
from storage import outbox
from storage.session import Row, Session, Signal, check_numbers, readable


def save(db: Session, member_id: int, reminder: Reminder) -> None:
    values = {name: value for name, value in vars(reminder).items() if name not in ("id", "repeat")}
    repeats = json.dumps(asdict(reminder.repeat), default=str) if reminder.repeat else ""
    key = {"member_id": member_id, "id": reminder.id}
    db.put("reminders", key, values | {"repeats": repeats, "next_at": reminder.next_at})


def get(db: Session, member_id: int, reminder_id: str) -> Reminder | None:
    return next(iter(_select(db, "AND id = ?", member_id, reminder_id)), None)


def remove(db: Session, member_id: int, reminder_id: str) -> None:
    if db.run("DELETE FROM reminders WHERE member_id = ? AND id = ?", member_id, reminder_id):
        db.signals.add(Signal.ERASED)


def subject_of(reminder_id: str) -> str:
    """The subject of its messages in the outbox."""
    return f"reminder:{reminder_id}"


def withdraw_unsent(db: Session, member_id: int, reminder_id: str) -> None:
    """Drops its DMs that still wait for Discord."""
    outbox.withdraw(db, f"{outbox.DM}:{member_id}", subject_of(reminder_id))


def counts(db: Session, member_id: int) -> tuple[int, int]:
    """How many wait, and how many are finished."""
    sql = "SELECT COUNT(next_at), COUNT(*) - COUNT(next_at) FROM reminders WHERE member_id = ?"
    waiting, finished = db.rows(sql, member_id)[0]
    return waiting, finished


def listed(db: Session, member_id: int) -> list[Reminder]:
    """All of a member's reminders, in the order of `/reminders`."""
    return page(db, member_id, 0, MAX_WAITING + MAX_FINISHED)


def page(db: Session, member_id: int, offset: int, limit: int) -> list[Reminder]:
    """The soonest first; then the finished, the latest first."""
    order = "ORDER BY next_at NULLS LAST, rang_at DESC, created_at, id LIMIT ? OFFSET ?"
    return _select(db, order, member_id, limit, offset)


def due_at(db: Session, member_id: int, at: int) -> list[Reminder]:
    return _select(db, "AND next_at = ?", member_id, at)


def oldest_finished(db: Session, member_id: int, limit: int) -> list[Reminder]:
    return _select(db, "AND next_at IS NULL ORDER BY rang_at, id LIMIT ?", member_id, limit)


def of_member(db: Session, member_id: int) -> list[Reminder]:
    return _select(db, "ORDER BY created_at, id", member_id)


def _select(db: Session, rest: str, *parameters: object) -> list[Reminder]:
    rows = db.rows(f"SELECT * FROM reminders WHERE member_id = ? {rest}", *parameters)
    return list(readable("reminders", _reminder, rows))


def _reminder(row: Row) -> Reminder:
    check_numbers(row["created_at"], row["due_at"] or 0, row["snoozed_until"] or 0, row["rang_at"] or 0)
    return Reminder(
        *(row["id"], row["text"], row["created_at"], row["zone"], row["due_at"]),
        repeat=_repeat(row["repeats"]) if row["repeats"] else None,
        snoozed_until=row["snoozed_until"],
        rang_at=row["rang_at"],
    )


def _repeat(text: str) -> Repeat:
    stored = json.loads(text)
    return Repeat(
        **stored
        | {
            "unit": RepeatUnit(stored["unit"]),
            "start": date.fromisoformat(stored["start"]),
            "until": stored["until"] and date.fromisoformat(stored["until"]),
            "times": tuple(stored["times"]),
            "weekdays": tuple(stored["weekdays"]),
        }
    )
