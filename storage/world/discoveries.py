import json
from collections.abc import Iterator

from domain.world.model import PRESENT, Discovery
from storage.session import Row, Session, readable

_OWN = "FROM discoveries WHERE member_id = ? AND checkpoint = ?"


def _discovery(row: Row) -> Discovery:
    times = int(row["found_at"]), int(row["withdrawn_at"])
    return Discovery(row["category"], row["name"], row["text"], row["zone"], *times, json.loads(row["extra"]))


def save(db: Session, member_id: int, found: Discovery, checkpoint: int = PRESENT) -> None:
    db.put(
        "discoveries",
        {"member_id": member_id, "checkpoint": checkpoint, "category": found.category, "name": found.name},
        {"text": found.text, "zone": found.zone, "extra": json.dumps(found.extra)}
        | {"found_at": found.found_at, "withdrawn_at": found.withdrawn_at},
    )


def names(db: Session, member_id: int, checkpoint: int = PRESENT) -> set[tuple[str, str]]:
    """Each with its category first."""
    return set(map(tuple, db.rows(f"SELECT category, name {_OWN}", member_id, checkpoint)))


def counts(db: Session, member_id: int, checkpoint: int = PRESENT) -> dict[str, int]:
    """By category."""
    sql = f"SELECT category, COUNT(*) {_OWN} GROUP BY category ORDER BY category"
    return dict(map(tuple, db.rows(sql, member_id, checkpoint)))


def newest(db: Session, member_id: int, category: str, limit: int, skip: int = 0) -> list[Discovery]:
    """Of every category where none is given."""
    rows = db.rows(
        f"SELECT * {_OWN} AND (? = '' OR category = ?) ORDER BY found_at DESC, name LIMIT ? OFFSET ?",
        *(member_id, PRESENT, category, category, limit, skip),
    )
    return list(readable("discoveries", _discovery, rows))


def stream(db: Session, member_id: int, checkpoint: int) -> Iterator[Discovery]:
    rows = db.stream(f"SELECT * {_OWN} ORDER BY found_at", member_id, checkpoint)
    return readable("discoveries", _discovery, rows)
