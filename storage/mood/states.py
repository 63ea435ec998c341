"""A member's mood and its snapshots. A state is JSON, and is checked whenever it is read."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from domain.mood.model import Emotion, Event, Levels, Mood, Snapshot
from storage.session import Session

log = logging.getLogger(__name__)

_EMOTIONS = tuple(Emotion)
_TIMES = ("aged_to", "contact_at", "serious_until", "crisis_until", "welcome_until", "remarked_at")


def encoded(mood: Mood) -> str:
    levels = {
        name: [getattr(mood, name)[emotion] for emotion in _EMOTIONS] for name in ("emotions", "momentum")
    }
    return json.dumps(vars(mood) | levels, separators=(",", ":"))


def encoded_to_keep(mood: Mood) -> str:
    """Snapshots and checkpoints outlast the 30 days for which serious talk is known."""
    return encoded(replace(mood, serious_until=0, crisis_until=0))


def _levels(stored: Any) -> Levels:
    return dict(zip(_EMOTIONS, map(float, stored), strict=True))


def decoded(state: str) -> Mood | None:
    try:
        fields = json.loads(state)
        mood = Mood(
            emotions=_levels(fields["emotions"]),
            momentum=_levels(fields["momentum"]),
            recent=tuple((Event(event), int(at)) for event, at in fields["recent"]),
            missed_them=bool(fields["missed_them"]),
            **{name: int(fields[name]) for name in _TIMES},
        )
    except (KeyError, OverflowError, TypeError, ValueError):
        return None
    return (
        mood if all(0 <= level <= 1 for level in (*mood.emotions.values(), *mood.momentum.values())) else None
    )


def get(db: Session, member_id: int) -> Mood | None:
    """An unreadable state is replaced by the newest valid snapshot, however old."""
    state = db.value("SELECT state FROM moods WHERE member_id = ?", member_id)
    if state is not None:
        if mood := decoded(state):
            return mood
        log.warning("A mood could not be read; its newest valid snapshot takes its place")
    return next((snapshot.mood for snapshot in snapshots(db, member_id)), None)


def save(db: Session, member_id: int, mood: Mood) -> None:
    db.put("moods", {"member_id": member_id}, {"state": encoded(mood)})


def snapshots(db: Session, member_id: int, start: int = 0, end: int = 2**62) -> Iterator[Snapshot]:
    """The valid ones, newest first."""
    for at, kind, name, state in db.rows(
        """SELECT at, kind, name, state FROM mood_snapshots
        WHERE member_id = ? AND at >= ? AND at < ? ORDER BY at DESC""",
        *(member_id, start, end),
    ):
        if mood := decoded(state):
            yield Snapshot(at, kind, mood, name)


def add_snapshot(db: Session, member_id: int, snapshot: Snapshot) -> bool:
    """False where there is one of that kind and time already."""
    changed = db.run(
        """INSERT INTO mood_snapshots (member_id, at, kind, name, state) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO NOTHING""",
        *(member_id, snapshot.at, snapshot.kind, snapshot.name, encoded_to_keep(snapshot.mood)),
    )
    return changed == 1


def remove_snapshot(db: Session, member_id: int, snapshot: Snapshot) -> None:
    db.run(
        "DELETE FROM mood_snapshots WHERE member_id = ? AND at = ? AND kind = ?",
        member_id,
        snapshot.at,
        snapshot.kind,
    )


def trim_snapshots(db: Session, member_id: int, keep: int) -> None:
    """Only those that nobody asked for."""
    automatic = "member_id = ? AND kind NOT IN ('manual', 'imported')"
    db.run(
        f"""DELETE FROM mood_snapshots WHERE {automatic} AND at <= (
            SELECT at FROM mood_snapshots WHERE {automatic} ORDER BY at DESC LIMIT 1 OFFSET ?)""",
        *(member_id, member_id, keep),
    )
