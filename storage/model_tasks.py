"""What waits for a language model, and how many calls have been made today."""

from typing import NamedTuple

from storage import facts
from storage.peers import EVERYONE, Share
from storage.registry import declare_queue
from storage.session import Session, Signal

REPLY, SCORE = "reply", "score"
_KEY = "member_id = ? AND kind = ? AND subject = ?"
_COLUMNS = "member_id, kind, subject, details, created_at, attempts"

declare_queue("model_tasks", table="model_tasks")


class Task(NamedTuple):
    member_id: int
    kind: str
    subject: int  # the time of a turn, or the start of an interval
    details: str
    created_at: int
    attempts: int = 0


def add(db: Session, task: Task) -> None:
    key = {"member_id": task.member_id, "kind": task.kind, "subject": task.subject}
    db.put(
        "model_tasks",
        key,
        {"details": task.details, "created_at": task.created_at, "attempts": task.attempts},
    )
    db.signals.add(Signal.MODEL)


def waiting(db: Session, kind: str, limit: int, share: Share = EVERYONE) -> list[Task]:
    """Each member's oldest, so that their replies keep their order and nobody waits behind another."""
    rows = db.rows(
        f"""SELECT {_COLUMNS} FROM model_tasks AS head WHERE kind = ? AND subject = (
            SELECT MIN(subject) FROM model_tasks WHERE member_id = head.member_id AND kind = head.kind)
        AND {share.condition("member_id")} ORDER BY created_at LIMIT ?""",
        *(kind, limit),
    )
    return [Task(*row) for row in rows]


def of_member(db: Session, member_id: int, kind: str) -> list[Task]:
    sql = f"SELECT {_COLUMNS} FROM model_tasks WHERE member_id = ? AND kind = ? ORDER BY subject"
    return [Task(*row) for row in db.rows(sql, member_id, kind)]


def count_attempt(db: Session, task: Task) -> bool:
    """False where the task is gone."""
    return db.run(f"UPDATE model_tasks SET attempts = attempts + 1 WHERE {_KEY}", *task[:3]) == 1


def take(db: Session, task: Task) -> bool:
    """False where it is gone, or has been replaced by one about newer input."""
    return db.run(f"DELETE FROM model_tasks WHERE {_KEY} AND details = ?", *task[:4]) == 1


def clear(db: Session) -> None:
    db.run("DELETE FROM model_tasks")


def calls_on(db: Session, member_id: int, day: int) -> tuple[int, int]:
    """The member's and everyone's."""
    own = db.value("SELECT calls FROM model_calls WHERE member_id = ? AND day = ?", member_id, day)
    return own or 0, total_on(db, day)


def count_call(db: Session, member_id: int, day: int) -> None:
    own, _ = calls_on(db, member_id, day)
    db.put("model_calls", {"member_id": member_id}, {"day": day, "calls": own + 1})
    add_to_total(db, day)


def total_on(db: Session, day: int) -> int:
    """Of members and deals together."""
    counted_day, _, total = (facts.get(db, "model_calls") or "").partition(":")
    return int(total) if counted_day == str(day) else 0


def add_to_total(db: Session, day: int) -> None:
    facts.put(db, "model_calls", f"{day}:{total_on(db, day) + 1}")
