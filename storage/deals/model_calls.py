"""Counts a deal's calls to the model, in the same daily total as the members' calls."""

from storage import facts, model_tasks
from storage.session import Session


def everyones(db: Session, day: int) -> int:
    return model_tasks.calls_on(db, 0, day)[1]


def count(db: Session, deal_id: str, day: int) -> None:
    db.run("UPDATE deals SET model_calls = model_calls + 1 WHERE id = ?", deal_id)
    facts.put(db, "model_calls", f"{day}:{everyones(db, day) + 1}")
