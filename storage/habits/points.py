from collections.abc import Iterable

from domain.habits.points import Point
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Row, Session, check_numbers, readable

_COLUMNS = ("start_at", *Point._fields[1:])
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM behaviour_points WHERE member_id = ?"

HABITS_RESET = declare_tombstone(
    "habits",
    *(
        f"DELETE FROM {table} WHERE member_id = {THEY}"
        for table in ("behaviour_points", "habit_profiles", "preferences", "overrides")
    ),
    f"""INSERT INTO habit_resets (member_id, at) SELECT id, :at FROM members WHERE id = {THEY}
    ON CONFLICT (member_id) DO UPDATE SET at = excluded.at""",
)


def _point(row: Row) -> Point:
    point = Point._make(row)
    check_numbers(point.start, point.day, point.hour, point.score or 0, point.actions)
    return point


def between(db: Session, member_id: int, start: int, end: int) -> list[Point]:
    rows = db.rows(f"{_SELECT} AND start_at >= ? AND start_at < ? ORDER BY start_at", member_id, start, end)
    return list(readable("behaviour_points", _point, rows))


def newest(db: Session, member_id: int, limit: int) -> list[Point]:
    """Oldest first."""
    rows = db.rows(f"{_SELECT} ORDER BY start_at DESC LIMIT ?", member_id, limit)
    return list(readable("behaviour_points", _point, reversed(rows)))


def count(db: Session, member_id: int) -> int:
    return int(db.value("SELECT COUNT(*) FROM behaviour_points WHERE member_id = ?", member_id))


def has(db: Session, member_id: int, at_least: int) -> bool:
    sql = "SELECT 1 FROM behaviour_points WHERE member_id = ? LIMIT 1 OFFSET ?"
    return db.value(sql, member_id, at_least - 1) is not None


def save(db: Session, member_id: int, point: Point) -> None:
    values = dict(zip(_COLUMNS[1:], point[1:], strict=True))
    db.put("behaviour_points", {"member_id": member_id, "start_at": point.start}, values)


def remove(db: Session, member_id: int, starts: Iterable[int]) -> None:
    db.run_many(
        "DELETE FROM behaviour_points WHERE member_id = ? AND start_at = ?",
        ((member_id, start) for start in starts),
    )


def trim(db: Session, member_id: int, kept: int) -> None:
    db.run(
        """DELETE FROM behaviour_points WHERE member_id = ? AND start_at <= (
        SELECT start_at FROM behaviour_points WHERE member_id = ? ORDER BY start_at DESC LIMIT 1 OFFSET ?)""",
        *(member_id, member_id, kept),
    )


def reset(db: Session, member_id: int, at: int) -> int:
    """Returns how many went."""
    db.put("habit_resets", {"member_id": member_id}, {"at": at})
    return db.run("DELETE FROM behaviour_points WHERE member_id = ?", member_id)


def reset_at(db: Session, member_id: int) -> int:
    return int(db.value("SELECT at FROM habit_resets WHERE member_id = ?", member_id) or 0)


def lift_reset(db: Session, member_id: int) -> None:
    db.run("DELETE FROM habit_resets WHERE member_id = ?", member_id)
