"""Which channels are study rooms, and whose time in them counts."""

from domain.rooms.stays import Choice
from storage import servers
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Session

# Its id is "MEMBER/1" if their time in rooms counts, and "MEMBER/0" if not.
ROOM_TIME_CHOSEN = declare_tombstone(
    "room time",
    f"""INSERT INTO room_choices (member_id, counts, welcomed) SELECT id, CAST(:part AS BIGINT), 0
    FROM members WHERE id = {THEY} ON CONFLICT (member_id) DO UPDATE SET counts = excluded.counts""",
    f"DELETE FROM stays WHERE member_id = {THEY} AND CAST(:part AS BIGINT) = 0",
)


def of_server(db: Session, server_id: int) -> list[int]:
    rows = db.rows("SELECT channel_id FROM rooms WHERE server_id = ? ORDER BY channel_id", server_id)
    return [channel_id for (channel_id,) in rows]


def every_channel(db: Session) -> list[int]:
    return [channel_id for (channel_id,) in db.rows("SELECT channel_id FROM rooms")]


def is_room(db: Session, channel_id: int) -> bool:
    return db.value("SELECT 1 FROM rooms WHERE channel_id = ?", channel_id) is not None


def add(db: Session, server_id: int, channel_id: int) -> None:
    db.also_changes(server_id)  # their number has a cap
    servers.ensure(db, server_id)
    db.put("rooms", {"channel_id": channel_id}, {"server_id": server_id})


def remove(db: Session, server_id: int, channel_id: int) -> None:
    db.run("DELETE FROM rooms WHERE channel_id = ? AND server_id = ?", channel_id, server_id)


def choice(db: Session, member_id: int) -> Choice:
    row = db.row("SELECT counts, welcomed FROM room_choices WHERE member_id = ?", member_id)
    return Choice(bool(row["counts"]), bool(row["welcomed"])) if row else Choice()


def save_choice(db: Session, member_id: int, new: Choice) -> None:
    db.put(
        "room_choices", {"member_id": member_id}, {"counts": int(new.counts), "welcomed": int(new.welcomed)}
    )
