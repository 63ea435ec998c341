"""A member's sprints."""

from collections.abc import Iterator

from domain.sprints import MAX_KEPT, Rating, Sprint, SprintState
from storage.session import Row, Session, check_numbers, readable


def _sprint(row: Row) -> Sprint:
    times = row["start_at"], row["end_at"], row["break_until"]
    check_numbers(*times, row["focused"])
    return Sprint(
        *times,
        SprintState(row["state"]),
        row["goal"],
        row["task_added_at"],
        row["focused"],
        Rating(row["rating"]),
        row["party"],
    )


def _select(db: Session, member_id: int, rest: str, *parameters: object) -> Iterator[Sprint]:
    return readable(
        "sprints",
        _sprint,
        db.rows(f"SELECT * FROM sprints WHERE member_id = ? {rest}", member_id, *parameters),
    )


def get(db: Session, member_id: int, start: int) -> Sprint | None:
    return next(_select(db, member_id, "AND start_at = ?", start), None)


def running(db: Session, member_id: int) -> Sprint | None:
    return next(_select(db, member_id, "AND state = 'running'"), None)


def last_begun_by(db: Session, member_id: int, at: int) -> Sprint | None:
    return next(_select(db, member_id, "AND start_at <= ? ORDER BY start_at DESC LIMIT 1", at), None)


def begun_between(db: Session, member_id: int, start: int, end: int) -> Iterator[Sprint]:
    return _select(db, member_id, "AND start_at >= ? AND start_at < ? ORDER BY start_at", start, end)


def for_task(db: Session, member_id: int, added_at: int) -> Iterator[Sprint]:
    return _select(db, member_id, "AND task_added_at = ?", added_at)


def in_party(db: Session, party: str) -> list[int]:
    sql = (
        "SELECT member_id FROM sprints WHERE party <> '' AND party = ? AND state <> "
        "'dropped' ORDER BY start_at"
    )
    return list(dict.fromkeys(member_id for (member_id,) in db.rows(sql, party)))


def goal_of(db: Session, party: str) -> str | None:
    """None where nobody is in that party."""
    goal: str | None = db.value("SELECT goal FROM sprints WHERE party <> '' AND party = ? LIMIT 1", party)
    return goal


def save(db: Session, member_id: int, sprint: Sprint) -> None:
    values = {
        "end_at": sprint.end,
        "break_until": sprint.break_until,
        "state": sprint.state.value,
        "goal": sprint.goal,
        "task_added_at": sprint.task,
        "focused": sprint.focused,
        "rating": sprint.rating.value,
        "party": sprint.party,
    }
    db.put("sprints", {"member_id": member_id, "start_at": sprint.start}, values)


def remove(db: Session, member_id: int, start: int) -> None:
    db.run("DELETE FROM sprints WHERE member_id = ? AND start_at = ?", member_id, start)


def keep_newest(db: Session, member_id: int) -> None:
    db.run(
        """DELETE FROM sprints WHERE member_id = ? AND start_at < (
        SELECT start_at FROM sprints WHERE member_id = ? ORDER BY start_at DESC LIMIT 1 OFFSET ?)""",
        *(member_id, member_id, MAX_KEPT - 1),
    )
