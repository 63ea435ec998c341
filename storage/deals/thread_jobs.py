"""What must still be asked of Discord for a deal, other than sending a message. Times are real time."""

from typing import NamedTuple

from storage.outbox import HURRIED
from storage.peers import EVERY_SHARD, Shards
from storage.session import Session, Signal

MAKE_THREAD, INVITE, READ_THREAD, FIND_CREATOR = "make thread", "invite", "read thread", "find creator"
_KEY = "deal_id = ? AND kind = ? AND user_id = ?"
_HELD_UP = "server_id = ? AND (attempts > 0 OR due_at > 0)"  # under way, or put off


class ThreadJob(NamedTuple):
    deal_id: str
    kind: str
    user_id: int  # whom to invite, else 0
    server_id: int
    attempts: int = 0  # counted before each, so above 0 an earlier one may have got through


def add(db: Session, errand: ThreadJob) -> None:
    db.run(
        f"""INSERT INTO deal_errands ({", ".join(ThreadJob._fields)}, due_at) VALUES (?, ?, ?, ?, ?, 0)
        ON CONFLICT DO NOTHING""",
        *errand,
    )
    db.signals.add(Signal.DEALS)


def due(db: Session, real_now: int, limit: int, shards: Shards = EVERY_SHARD) -> list[ThreadJob]:
    """An invitation waits for the thread that it leads to, and all wait while their server is frozen."""
    rows = db.rows(
        f"""SELECT {", ".join(ThreadJob._fields)} FROM deal_errands AS errand WHERE due_at <= ?
        AND (kind <> ? OR (SELECT thread_id FROM deals WHERE id = errand.deal_id) IS NOT NULL)
        AND (SELECT removed_at FROM deal_setups WHERE server_id = errand.server_id) IS NULL
        AND {shards.condition("server_id")} ORDER BY due_at LIMIT ?""",
        *(real_now, INVITE, limit),
    )
    return [ThreadJob(*row) for row in rows]


def next_due_at(db: Session, real_now: int) -> int | None:
    at: int | None = db.value("SELECT MIN(due_at) FROM deal_errands WHERE due_at > ?", real_now)
    return at


def begin(db: Session, errand: ThreadJob) -> bool:
    """False where it has been called off."""
    sql = f"UPDATE deal_errands SET attempts = attempts + 1, due_at = 0 WHERE {_KEY}"
    return db.run(sql, *errand[:3]) == 1


def put_off(db: Session, errand: ThreadJob, until: int, *, with_its_like: bool = False) -> None:
    if with_its_like:
        like = "server_id = ? AND kind = ?"
        db.run(f"UPDATE deal_errands SET due_at = ? WHERE {like}", until, errand.server_id, errand.kind)
    else:
        db.run(f"UPDATE deal_errands SET due_at = ? WHERE {_KEY} AND due_at <> {HURRIED}", until, *errand[:3])


def any_held_up(db: Session, server_id: int) -> bool:
    return bool(db.value(f"SELECT 1 FROM deal_errands WHERE {_HELD_UP} LIMIT 1", server_id))


def hurry(db: Session, server_id: int) -> None:
    db.run(f"UPDATE deal_errands SET due_at = {HURRIED} WHERE {_HELD_UP}", server_id)
    db.signals.add(Signal.DEALS)


def doubt_all(db: Session) -> None:
    """For a restored database, which does not know what was tried after its backup."""
    db.run("UPDATE deal_errands SET attempts = attempts + 1")


def remove(db: Session, errand: ThreadJob) -> None:
    db.run(f"DELETE FROM deal_errands WHERE {_KEY}", *errand[:3])


def remove_all(db: Session, deal_id: str) -> None:
    db.run("DELETE FROM deal_errands WHERE deal_id = ?", deal_id)
