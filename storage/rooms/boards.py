"""Who is on which server's leaderboard, the days that moderators struck, and the ranking."""

from datetime import date
from typing import NamedTuple

from domain.rooms.leaderboard import PAGE, Dates, Standing
from storage import servers
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Row, Session

_DAYS = """FROM board_entries AS entry
    JOIN days ON days.member_id = entry.member_id AND days.date BETWEEN ? AND ?"""
_NOT_STRUCK = """entry.server_id = ? AND NOT EXISTS (SELECT 1 FROM board_strikes AS strike
    WHERE strike.server_id = entry.server_id AND strike.member_id = entry.member_id
    AND strike.date = days.date)"""
# Whole minutes, so that those who are shown as equal share a place.
_RANKED = f"""SELECT RANK() OVER (ORDER BY minutes DESC) AS place, member_id, name, minutes FROM (
    SELECT entry.member_id, entry.name, (CAST(SUM(days.focused) AS BIGINT) + 30000) / 60000 AS minutes {_DAYS}
    WHERE {_NOT_STRUCK} AND NOT EXISTS (SELECT 1 FROM blocked WHERE user_id = entry.member_id)
    GROUP BY entry.member_id, entry.name) AS totals WHERE minutes > 0"""

# Its id is "MEMBER/SERVER".
LEFT_BOARD = declare_tombstone(
    "left board", f"DELETE FROM board_entries WHERE member_id = {THEY} AND server_id = CAST(:part AS BIGINT)"
)


class Entry(NamedTuple):
    server_id: int
    name: str
    joined_at: int


def entries_of(db: Session, member_id: int) -> list[Entry]:
    sql = "SELECT server_id, name, joined_at FROM board_entries WHERE member_id = ? ORDER BY server_id"
    return [Entry(*row) for row in db.rows(sql, member_id)]


def is_on(db: Session, server_id: int, member_id: int) -> bool:
    sql = "SELECT 1 FROM board_entries WHERE server_id = ? AND member_id = ?"
    return db.value(sql, server_id, member_id) is not None


def join(db: Session, member_id: int, entry: Entry) -> None:
    servers.ensure(db, entry.server_id)
    key = {"server_id": entry.server_id, "member_id": member_id}
    db.put("board_entries", key, {"name": entry.name, "joined_at": entry.joined_at})


def leave(db: Session, server_id: int, member_id: int) -> None:
    db.run("DELETE FROM board_entries WHERE server_id = ? AND member_id = ?", server_id, member_id)


def strike(db: Session, server_id: int, member_id: int, dates: Dates) -> None:
    db.run_many(
        "INSERT INTO board_strikes (server_id, member_id, date) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        [(server_id, member_id, on.isoformat()) for on in dates.each()],
    )


def restore(db: Session, server_id: int, member_id: int, dates: Dates) -> int:
    """Returns how many days had been struck."""
    sql = "DELETE FROM board_strikes WHERE server_id = ? AND member_id = ? AND date BETWEEN ? AND ?"
    return db.run(sql, server_id, member_id, *map(str, dates))


def forget_strikes(db: Session, member_id: int, before: date) -> None:
    db.run("DELETE FROM board_strikes WHERE member_id = ? AND date < ?", member_id, before.isoformat())


def strikes_of(db: Session, member_id: int) -> list[tuple[int, str]]:
    """Each as a server and a date."""
    sql = "SELECT server_id, date FROM board_strikes WHERE member_id = ? ORDER BY server_id, date"
    return [(server_id, on) for server_id, on in db.rows(sql, member_id)]


def count_ranked(db: Session, server_id: int, dates: Dates) -> int:
    return int(db.value(f"SELECT COUNT(*) FROM ({_RANKED}) AS ranked", *map(str, dates), server_id))


def page(db: Session, server_id: int, dates: Dates, number: int) -> list[Standing]:
    sql = f"{_RANKED} ORDER BY place, member_id LIMIT ? OFFSET ?"
    rows = db.rows(sql, *map(str, dates), server_id, PAGE, number * PAGE)
    return [_standing(db, server_id, dates, row) for row in rows]


def standing_of(db: Session, server_id: int, dates: Dates, member_id: int) -> Standing | None:
    sql = f"SELECT * FROM ({_RANKED}) AS ranked WHERE member_id = ?"
    row = db.row(sql, *map(str, dates), server_id, member_id)
    return _standing(db, server_id, dates, row) if row else None


def _standing(db: Session, server_id: int, dates: Dates, row: Row) -> Standing:
    logged = db.value(
        f"""SELECT SUM(own.productive) {_DAYS} JOIN self_reported AS own ON own.member_id = days.member_id
        AND own.start_at >= days.start_at AND own.start_at < days.end_at
        WHERE {_NOT_STRUCK} AND entry.member_id = ?""",
        *(*map(str, dates), server_id, row["member_id"]),
    )
    by_hand = min(row["minutes"], round(int(logged or 0) / 60_000))
    return Standing(row["place"], row["member_id"], row["name"], row["minutes"], by_hand)
