"""A world's own row, its explored zones and its modifiers: the present ones, or a checkpoint's."""

import json

from domain.world.model import PRESENT, Explored, LastEmotion, Modifier, World
from storage.session import Row, Session, parsed, readable

_OWN = "member_id = ? AND checkpoint = ?"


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
