"""How much work is waiting. Counting stops early, so that it costs the same however much there is."""

from typing import NamedTuple

from storage import jobs, registry
from storage.session import Session

MOST_COUNTED = 10_000


class Backlog(NamedTuple):
    depths: dict[str, int]  # by queue
    job_lag: int  # how long the job that is furthest behind has been due


def measure(db: Session, now: int) -> Backlog:
    depths = {
        "outbox": _count(db, "outbox"),
        "jobs_due": _count(db, "jobs WHERE due_at <= ?", now),
        **{name: _count(db, table) for name, table in registry.queues().items()},
    }
    due_at = jobs.next_due_at(db)
    return Backlog(depths, 0 if due_at is None else max(0, now - due_at))


def _count(db: Session, rows: str, *parameters: object) -> int:
    sql = f"SELECT COUNT(*) FROM (SELECT 1 FROM {rows} LIMIT {MOST_COUNTED}) AS counted"
    return int(db.value(sql, *parameters))
