"""The rows of a campaign's rosters that have not become deals. Their number has a cap."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from domain.deals.campaign import Prospect, Stage
from storage.deals.columns import columns_of, loaded
from storage.session import Session, readable

_KEY = ("campaign_id", "upload", "line")
_IS_THE_ROW = "campaign_id = ? AND upload = ? AND line = ?"


def _where(db: Session, condition: str, *parameters: object) -> list[Prospect]:
    rows = db.rows(f"SELECT * FROM prospects WHERE {condition}", *parameters)
    return list(readable("prospects", partial(loaded, Prospect), rows))


def at_stage(db: Session, campaign_id: str, *stages: Stage, limit: int, skip: int = 0) -> list[Prospect]:
    marks = ", ".join("?" * len(stages))
    condition = f"campaign_id = ? AND stage IN ({marks}) ORDER BY upload, line LIMIT ? OFFSET ?"
    return _where(db, condition, campaign_id, *(stage.value for stage in stages), limit, skip)


def naming(db: Session, user_id: int) -> list[Prospect]:
    return _where(db, "creator_id = ? ORDER BY added_at", user_id)


def counts(db: Session, campaign_id: str) -> Counter[Stage]:
    rows = db.rows("SELECT stage, COUNT(*) FROM prospects WHERE campaign_id = ? GROUP BY stage", campaign_id)
    return Counter({Stage(stage): count for stage, count in rows})


def last_upload(db: Session, campaign_id: str) -> int:
    return int(db.value("SELECT MAX(upload) FROM prospects WHERE campaign_id = ?", campaign_id) or 0)


def save(db: Session, server_id: int, rows: Iterable[Prospect]) -> None:
    db.also_changes(server_id)
    for row in rows:
        key = {name: getattr(row, name) for name in _KEY}
        db.put("prospects", key, columns_of(row, without=_KEY) | {"server_id": server_id})


def has(db: Session, row: Prospect) -> bool:
    return bool(_where(db, _IS_THE_ROW, row.campaign_id, row.upload, row.line))


def remove(db: Session, row: Prospect) -> None:
    db.run(f"DELETE FROM prospects WHERE {_IS_THE_ROW}", row.campaign_id, row.upload, row.line)


def discard(db: Session, campaign_id: str, *stages: Stage) -> None:
    for stage in stages:
        db.run("DELETE FROM prospects WHERE campaign_id = ? AND stage = ?", campaign_id, stage.value)


def confirm(db: Session, campaign_id: str) -> None:
    db.run(
        """UPDATE prospects SET stage = CASE WHEN creator_id IS NULL THEN ? ELSE ? END
        WHERE campaign_id = ? AND stage = ?""",
        *(Stage.WAITING.value, Stage.QUEUED.value, campaign_id, Stage.PREVIEW.value),
    )


def hold_queued(db: Session, server_id: int, problem: str) -> None:
    db.run(
        "UPDATE prospects SET stage = ?, problem = ? WHERE server_id = ? AND stage = ?",
        *(Stage.WAITING.value, problem, server_id, Stage.QUEUED.value),
    )
