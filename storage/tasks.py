"""A member's tasks."""

from domain.tasks import MAX_FINISHED_KEPT, Task
from storage.session import Session


def _select(db: Session, member_id: int, rest: str, *parameters: object) -> list[Task]:
    rows = db.rows(
        f"SELECT added_at, text, done_at FROM tasks WHERE member_id = ? {rest}", member_id, *parameters
    )
    return [Task(*row) for row in rows]


def get(db: Session, member_id: int, added_at: int) -> Task | None:
    return next(iter(_select(db, member_id, "AND added_at = ?", added_at)), None)


def still_open(db: Session, member_id: int) -> list[Task]:
    return _select(db, member_id, "AND done_at IS NULL ORDER BY added_at")


def finished_between(db: Session, member_id: int, start: int, end: int) -> list[Task]:
    return _select(db, member_id, "AND done_at >= ? AND done_at < ? ORDER BY done_at", start, end)


def added_between(db: Session, member_id: int, start: int, end: int) -> list[Task]:
    return _select(db, member_id, "AND added_at >= ? AND added_at < ? ORDER BY added_at", start, end)


def free_instant(db: Session, member_id: int, now: int) -> int:
    return max(now, int(db.value("SELECT MAX(added_at) FROM tasks WHERE member_id = ?", member_id) or 0) + 1)


def save(db: Session, member_id: int, task: Task) -> None:
    db.put(
        "tasks",
        {"member_id": member_id, "added_at": task.added_at},
        {"text": task.text, "done_at": task.done_at},
    )
    if task.done_at:
        db.run(
            """DELETE FROM tasks WHERE member_id = ? AND done_at < (SELECT done_at FROM tasks
            WHERE member_id = ? AND done_at IS NOT NULL ORDER BY done_at DESC LIMIT 1 OFFSET ?)""",
            *(member_id, member_id, MAX_FINISHED_KEPT - 1),
        )


def remove(db: Session, member_id: int, added_at: int) -> None:
    db.run("DELETE FROM tasks WHERE member_id = ? AND added_at = ?", member_id, added_at)
    db.run(
        "UPDATE sprints SET task_added_at = NULL WHERE member_id = ? AND task_added_at = ?",
        member_id,
        added_at,
    )
