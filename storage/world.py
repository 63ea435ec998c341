"""A member's world, discoveries, earnings and checkpoints."""

import json
from collections.abc import Iterator
from datetime import date

from domain.ranges import covered, mask
from domain.time import QUARTER
from domain.world.model import (
    INSIGHT,
    PRESENT,
    Checkpoint,
    Discovery,
    Earnings,
    Explored,
    LastEmotion,
    Modifier,
    World,
)
from storage import mood as stored_mood
from storage.focus import days
from storage.session import Row, Session, parsed, readable

_OWN = "member_id = ? AND checkpoint = ?"


_OWN_DISCOVERIES = "FROM discoveries WHERE member_id = ? AND checkpoint = ?"


# -- A world's own row, its explored zones and its modifiers: the present ones, or a checkpoint's.


def _world(row: Row) -> World:
    emotion = LastEmotion(row["emotion"], float(row["intensity"]), float(row["dominance"]))
    return World(
        int(row["brought_intellect"]),
        int(row["brought_senses"]),
        row["last_zone"],
        emotion if emotion.name else None,
        json.loads(row["extra"]),
    )


def _explored(row: Row) -> Explored:
    return Explored(row["zone"], int(row["visits"]), json.loads(row["extra"]))


def _modifier(row: Row) -> Modifier:
    return Modifier(row["zone"], row["type"], row["effect"], int(row["expires_at"]), json.loads(row["extra"]))


def get(db: Session, member_id: int, checkpoint: int = PRESENT) -> World:
    row = db.row(f"SELECT * FROM worlds WHERE {_OWN}", member_id, checkpoint)
    return (row and parsed("worlds", _world, row)) or World()


def save(db: Session, member_id: int, world: World, checkpoint: int = PRESENT) -> None:
    emotion = world.last_emotion or LastEmotion("", 0, 0)
    values = {
        "brought_intellect": world.brought_intellect,
        "brought_senses": world.brought_senses,
        "last_zone": world.last_zone,
        "emotion": emotion.name,
        "intensity": emotion.intensity,
        "dominance": emotion.dominance,
        "extra": json.dumps(world.extra),
    }
    db.put("worlds", {"member_id": member_id, "checkpoint": checkpoint}, values)


def explored(db: Session, member_id: int, checkpoint: int = PRESENT) -> list[Explored]:
    rows = db.rows(f"SELECT * FROM explored_zones WHERE {_OWN} ORDER BY zone", member_id, checkpoint)
    return list(readable("explored_zones", _explored, rows))


def save_explored(db: Session, member_id: int, zone: Explored, checkpoint: int = PRESENT) -> None:
    key = {"member_id": member_id, "checkpoint": checkpoint, "zone": zone.zone}
    db.put("explored_zones", key, {"visits": zone.visits, "extra": json.dumps(zone.extra)})


def modifiers(db: Session, member_id: int, lasting_past: int, checkpoint: int = PRESENT) -> list[Modifier]:
    rows = db.rows(
        f"SELECT * FROM zone_modifiers WHERE {_OWN} AND expires_at > ? ORDER BY expires_at, zone, type",
        *(member_id, checkpoint, lasting_past),
    )
    return list(readable("zone_modifiers", _modifier, rows))


def save_modifier(db: Session, member_id: int, modifier: Modifier, checkpoint: int = PRESENT) -> None:
    db.put(
        "zone_modifiers",
        {"member_id": member_id, "checkpoint": checkpoint}
        | {"zone": modifier.zone, "type": modifier.type, "effect": modifier.effect},
        {"expires_at": modifier.expires_at, "extra": json.dumps(modifier.extra)},
    )


def expire_modifiers(db: Session, member_id: int, now: int) -> None:
    db.run(f"DELETE FROM zone_modifiers WHERE {_OWN} AND expires_at <= ?", member_id, PRESENT, now)


def _discovery(row: Row) -> Discovery:
    times = int(row["found_at"]), int(row["withdrawn_at"])
    return Discovery(row["category"], row["name"], row["text"], row["zone"], *times, json.loads(row["extra"]))


def save_discovery(db: Session, member_id: int, found: Discovery, checkpoint: int = PRESENT) -> None:
    db.put(
        "discoveries",
        {"member_id": member_id, "checkpoint": checkpoint, "category": found.category, "name": found.name},
        {"text": found.text, "zone": found.zone, "extra": json.dumps(found.extra)}
        | {"found_at": found.found_at, "withdrawn_at": found.withdrawn_at},
    )


def discovery_names(db: Session, member_id: int, checkpoint: int = PRESENT) -> set[tuple[str, str]]:
    """Each with its category first."""
    return set(map(tuple, db.rows(f"SELECT category, name {_OWN_DISCOVERIES}", member_id, checkpoint)))


def discovery_counts(db: Session, member_id: int, checkpoint: int = PRESENT) -> dict[str, int]:
    """By category."""
    sql = f"SELECT category, COUNT(*) {_OWN_DISCOVERIES} GROUP BY category ORDER BY category"
    return dict(map(tuple, db.rows(sql, member_id, checkpoint)))


def newest_discoveries(
    db: Session, member_id: int, category: str, limit: int, skip: int = 0
) -> list[Discovery]:
    """Of every category where none is given."""
    rows = db.rows(
        f"SELECT * {_OWN_DISCOVERIES} AND (? = '' OR category = ?) ORDER BY found_at DESC, name "
        "LIMIT ? OFFSET ?",
        *(member_id, PRESENT, category, category, limit, skip),
    )
    return list(readable("discoveries", _discovery, rows))


def stream_discoveries(db: Session, member_id: int, checkpoint: int) -> Iterator[Discovery]:
    rows = db.stream(f"SELECT * {_OWN_DISCOVERIES} ORDER BY found_at", member_id, checkpoint)
    return readable("discoveries", _discovery, rows)


# -- What a member has been paid for, and the totals of their history.


def _earnings(row: Row) -> Earnings:
    return Earnings(int(row["hours"]), int(row["rests"]), int(row["talks"]), row["talked_on"])


def get_earnings(db: Session, member_id: int) -> Earnings:
    row = db.row("SELECT * FROM world_earnings WHERE member_id = ?", member_id)
    return (row and parsed("world_earnings", _earnings, row)) or Earnings()


def save_earnings(db: Session, member_id: int, earnings: Earnings) -> None:
    db.put("world_earnings", {"member_id": member_id}, vars(earnings))


def focused_in_all(db: Session, member_id: int) -> int:
    return int(db.value("SELECT SUM(focused) FROM days WHERE member_id = ?", member_id) or 0)


def rests_besides(db: Session, member_id: int, on: date) -> int:
    sql = "SELECT SUM(rests) FROM world_rests WHERE member_id = ? AND date <> ?"
    return int(db.value(sql, member_id, on.isoformat()) or 0)


def note_rests(db: Session, member_id: int, on: date, rests: int) -> None:
    key = {"member_id": member_id, "date": on.isoformat()}
    if rests != (
        db.value("SELECT rests FROM world_rests WHERE member_id = ? AND date = ?", *key.values()) or 0
    ):
        db.put("world_rests", key, {"rests": rests})


# -- A checkpoint is a copy of the world's rows, in the same tables. The database does the copying.


# Each table's columns besides member and checkpoint, and which of its rows a checkpoint holds.
# An insight is about the member's scores, which no restore touches.
_COPIED = {
    "worlds": ("brought_intellect brought_senses last_zone emotion intensity dominance extra", ""),
    "explored_zones": ("zone visits extra", ""),
    "zone_modifiers": ("zone type effect expires_at extra", ""),
    "discoveries": ("category name text zone found_at withdrawn_at extra", f"AND category <> '{INSIGHT}'"),
}


def _checkpoint(row: Row) -> Checkpoint:
    mood = stored_mood.decoded(row["mood"])
    if mood is None:
        raise ValueError("not a mood")
    return Checkpoint(
        row["at"], row["name"], mood, Earnings(int(row["hours"]), int(row["rests"]), int(row["talks"]))
    )


def get_checkpoint(db: Session, member_id: int, at: int) -> Checkpoint | None:
    rows = db.rows("SELECT * FROM checkpoints WHERE member_id = ? AND at = ?", member_id, at)
    return next(readable("checkpoints", _checkpoint, rows), None)


def checkpoint_names(db: Session, member_id: int) -> dict[int, str]:
    """By time, newest first."""
    sql = "SELECT at, name FROM checkpoints WHERE member_id = ? ORDER BY at DESC"
    return dict(map(tuple, db.rows(sql, member_id)))


def newest_checkpoints(db: Session, member_id: int, limit: int, skip: int = 0) -> list[Checkpoint]:
    sql = "SELECT * FROM checkpoints WHERE member_id = ? ORDER BY at DESC LIMIT ? OFFSET ?"
    return list(readable("checkpoints", _checkpoint, db.rows(sql, member_id, limit, skip)))


def add_checkpoint(db: Session, member_id: int, checkpoint: Checkpoint) -> None:
    """Its world is empty until it is copied or imported."""
    earned = checkpoint.earnings
    db.put(
        "checkpoints",
        {"member_id": member_id, "at": checkpoint.at},
        {"name": checkpoint.name, "mood": stored_mood.encoded_to_keep(checkpoint.mood)}
        | {"hours": earned.hours, "rests": earned.rests, "talks": earned.talks},
    )


def remove_checkpoint(db: Session, member_id: int, at: int) -> None:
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


# -- The little of a member's intervals that insights need, since they read months of them.


def scores_between(db: Session, member_id: int, start: int, end: int) -> list[tuple[int, int]]:
    """The start and the score that counts, as in `Interval.score`, of each scored quarter hour."""
    rows = db.rows(
        """SELECT start_at, member_score, COALESCE(member_score, import_score, model_score, rules_score)
        FROM intervals WHERE member_id = ? AND start_at >= ? AND start_at < ? ORDER BY start_at""",
        *(member_id, start, end),
    )
    excused = mask(days.excused_breaks(db, member_id, start, end))
    return [
        (at, score)
        for at, own, score in rows
        if isinstance(score, int) and (own or not excused or not covered(at, at + QUARTER, excused))
    ]
