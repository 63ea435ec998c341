"""The fitted profile. It can be dropped at any time, and is then worked out again."""

import json

from domain.habits.outlook import Profile
from domain.habits.rhythm import Rhythm, Slot
from domain.habits.routines import Routine
from storage.session import Row, Session, parsed


def _profile(row: Row) -> Profile:
    (average, slots), workloads, unplugs = json.loads(row["profile"])
    return Profile(
        Rhythm(average, tuple(map(Slot._make, slots))),
        tuple(map(Routine._make, workloads)),
        tuple(map(Routine._make, unplugs)),
    )


def get(db: Session, member_id: int) -> Profile | None:
    row = db.row("SELECT profile FROM habit_profiles WHERE member_id = ?", member_id)
    return parsed("habit_profiles", _profile, row) if row else None


def made_since(db: Session, member_id: int, at: int) -> bool:
    return bool(db.value("SELECT 1 FROM habit_profiles WHERE member_id = ? AND made_at >= ?", member_id, at))


def save(db: Session, member_id: int, profile: Profile, now: int) -> None:
    values = {"made_at": now, "profile": json.dumps(profile, separators=(",", ":"))}
    db.put("habit_profiles", {"member_id": member_id}, values)


def drop(db: Session, member_id: int) -> None:
    db.run("DELETE FROM habit_profiles WHERE member_id = ?", member_id)
