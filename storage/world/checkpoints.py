"""A checkpoint is a copy of the world's rows, in the same tables. The database does the copying."""

from domain.world.earning import Earnings
from domain.world.model import INSIGHT, PRESENT, Checkpoint
from storage.mood import states
from storage.session import Row, Session, readable

# Each table's columns besides member and checkpoint, and which of its rows a checkpoint holds.
# An insight is about the member's scores, which no restore touches.
_COPIED = {
    "worlds": ("brought_intellect brought_senses last_zone emotion intensity dominance extra", ""),
    "explored_zones": ("zone visits extra", ""),
    "zone_modifiers": ("zone type effect expires_at extra", ""),
    "discoveries": ("category name text zone found_at withdrawn_at extra", f"AND category <> '{INSIGHT}'"),
}


def _checkpoint(row: Row) -> Checkpoint:
    mood = states.decoded(row["mood"])
    if mood is None:
        raise ValueError("not a mood")
    return Checkpoint(
        row["at"], row["name"], mood, Earnings(int(row["hours"]), int(row["rests"]), int(row["talks"]))
    )


def get(db: Session, member_id: int, at: int) -> Checkpoint | None:
    rows = db.rows("SELECT * FROM checkpoints WHERE member_id = ? AND at = ?", member_id, at)
    return next(readable("checkpoints", _checkpoint, rows), None)


def names(db: Session, member_id: int) -> dict[int, str]:
    """By time, newest first."""
    sql = "SELECT at, name FROM checkpoints WHERE member_id = ? ORDER BY at DESC"
    return dict(map(tuple, db.rows(sql, member_id)))


def newest(db: Session, member_id: int, limit: int, skip: int = 0) -> list[Checkpoint]:
    sql = "SELECT * FROM checkpoints WHERE member_id = ? ORDER BY at DESC LIMIT ? OFFSET ?"
    return list(readable("checkpoints", _checkpoint, db.rows(sql, member_id, limit, skip)))


def add(db: Session, member_id: int, checkpoint: Checkpoint) -> None:
    """Its world is empty until it is copied or imported."""
    earned = checkpoint.earnings
    db.put(
        "checkpoints",
        {"member_id": member_id, "at": checkpoint.at},
        {"name": checkpoint.name, "mood": states.encoded_to_keep(checkpoint.mood)}
        | {"hours": earned.hours, "rests": earned.rests, "talks": earned.talks},
    )


def remove(db: Session, member_id: int, at: int) -> None:
    if at != PRESENT:
        db.run("DELETE FROM checkpoints WHERE member_id = ? AND at = ?", member_id, at)
        for table in _COPIED:
            db.run(f"DELETE FROM {table} WHERE member_id = ? AND checkpoint = ?", member_id, at)


def copy_world(db: Session, member_id: int, source: int, target: int) -> None:
    """Makes the target like the source, and writes only the rows in which they differ."""
    for table, (spaced, held) in _COPIED.items():
        columns = spaced.split()
        same = " AND ".join(f"twin.{column} = {table}.{column}" for column in ("member_id", *columns))
        without_twin = f"""FROM {table} WHERE member_id = ? AND checkpoint = ? {held}
            AND NOT EXISTS (SELECT 1 FROM {table} AS twin WHERE twin.checkpoint = ? AND {same})"""
        db.run(f"DELETE {without_twin}", member_id, target, source)
        listed = ", ".join(columns)
        db.run(
            f"INSERT INTO {table} (member_id, checkpoint, {listed}) SELECT member_id, ?, "
            f"{listed} {without_twin}",
            *(target, member_id, source, target),
        )
