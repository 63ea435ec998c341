"""Who is in a study room now."""

from collections.abc import Iterable
from dataclasses import asdict

from domain.rooms.stays import CHECK_IN_EVERY, TRUSTED_FOR, Stay
from storage.session import Row, Session, check_numbers, parsed, readable


def _stay(row: Row) -> Stay:
    times = row["checked_in_at"], row["counted_until"], row["seen_at"]
    check_numbers(row["server_id"], row["channel_id"], row["asks"], *times)
    place = row["server_id"], row["channel_id"], row["voice_session"]
    return Stay(row["member_id"], *place, *times, bool(row["watched"]), row["asks"])


def get(db: Session, member_id: int) -> Stay | None:
    row = db.row("SELECT * FROM stays WHERE member_id = ?", member_id)
    return parsed("stays", _stay, row) if row else None


def every(db: Session) -> list[Stay]:
    return list(readable("stays", _stay, db.stream("SELECT * FROM stays")))


def save(db: Session, stay: Stay) -> None:
    values = asdict(stay) | {"watched": int(stay.watched)}
    db.put("stays", {"member_id": values.pop("member_id")}, values)


def remove(db: Session, member_id: int) -> None:
    db.run("DELETE FROM stays WHERE member_id = ?", member_id)


def note_seen(db: Session, now: int) -> int:
    """For all who are in sight and whose time still counts. Returns how many they are."""
    return db.run(
        """UPDATE stays SET seen_at = ?
        WHERE watched = 1 AND seen_at >= ? AND counted_until < checked_in_at + ?""",
        *(now, now - TRUSTED_FOR, CHECK_IN_EVERY),
    )


def lose_sight(db: Session, member_ids: Iterable[int]) -> None:
    db.run_many("UPDATE stays SET watched = 0 WHERE member_id = ?", [(each,) for each in member_ids])
