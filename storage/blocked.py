from storage.registry import declare_tombstone
from storage.session import Session

BLOCK = declare_tombstone(
    "block", "INSERT INTO blocked (user_id, at) VALUES (CAST(:id AS BIGINT), :at) ON CONFLICT DO NOTHING"
)
UNBLOCK = declare_tombstone(
    "unblock", "DELETE FROM blocked WHERE user_id = CAST(:id AS BIGINT)", undoes=BLOCK
)


def contains(db: Session, user_id: int) -> bool:
    return db.value("SELECT 1 FROM blocked WHERE user_id = ?", user_id) is not None


def add(db: Session, user_id: int, now: int) -> None:
    db.run("INSERT INTO blocked (user_id, at) VALUES (?, ?) ON CONFLICT DO NOTHING", user_id, now)


def remove(db: Session, user_id: int) -> bool:
    return db.run("DELETE FROM blocked WHERE user_id = ?", user_id) == 1


def newest(db: Session, limit: int) -> list[int]:
    return [row[0] for row in db.rows("SELECT user_id FROM blocked ORDER BY at DESC LIMIT ?", limit)]
