"""Productive time that was logged by hand, by quarter hour, for as long as a leaderboard looks back."""

from collections.abc import Mapping

from domain.rooms.leaderboard import LOOKS_BACK
from storage.session import Session


def save(db: Session, member_id: int, by_quarter: Mapping[int, int], now: int) -> None:
    for start, productive in by_quarter.items():
        db.put("self_reported", {"member_id": member_id, "start_at": start}, {"productive": productive})
    expire(db, member_id, now - LOOKS_BACK)


def expire(db: Session, member_id: int, before: int) -> None:
    db.run(
        "DELETE FROM self_reported WHERE member_id = ? AND (start_at < ? OR productive = 0)",
        member_id,
        before,
    )


def between(db: Session, member_id: int, start: int, end: int) -> dict[int, int]:
    sql = """SELECT start_at, productive FROM self_reported
        WHERE member_id = ? AND start_at >= ? AND start_at < ? ORDER BY start_at"""
    return dict(map(tuple, db.rows(sql, member_id, start, end)))


def first_start(db: Session, member_id: int) -> int | None:
    start: int | None = db.value("SELECT MIN(start_at) FROM self_reported WHERE member_id = ?", member_id)
    return start
