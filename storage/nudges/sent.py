"""The nudges that were sent, and what came of them."""

from domain.nudges.model import Answer, Kind, Nudge, Outcome
from storage.session import Row, Session, check_numbers, readable


def _nudge(row: Row) -> Nudge:
    check_numbers(row["at"], row["score_before"])
    return Nudge(
        row["at"],
        Kind(row["kind"]),
        row["subject"],
        row["score_before"],
        Outcome(row["outcome"]),
        Answer(row["answer"]),
    )


def _select(db: Session, member_id: int, rest: str, *parameters: object) -> list[Nudge]:
    rows = db.stream(f"SELECT * FROM nudges WHERE member_id = ? {rest}", member_id, *parameters)
    return list(readable("nudges", _nudge, rows))


def get(db: Session, member_id: int, at: int) -> Nudge | None:
    return next(iter(_select(db, member_id, "AND at = ?", at)), None)


def awaited(db: Session, member_id: int) -> list[Nudge]:
    return _select(db, member_id, "AND outcome = 'awaited' ORDER BY at")


def last_judged(db: Session, member_id: int, limit: int) -> list[Nudge]:
    return _select(db, member_id, "AND outcome IN ('helped', 'no_help') ORDER BY at DESC LIMIT ?", limit)


def since(db: Session, member_id: int, at: int) -> list[Nudge]:
    """The newest first."""
    return _select(db, member_id, "AND at >= ? ORDER BY at DESC", at)


def between(db: Session, member_id: int, start: int, end: int) -> list[Nudge]:
    return _select(db, member_id, "AND at >= ? AND at < ? ORDER BY at", start, end)


def any_about(db: Session, member_id: int, kind: Kind, subject: str) -> bool:
    return bool(_select(db, member_id, "AND kind = ? AND subject = ? LIMIT 1", kind.value, subject))


def save(db: Session, member_id: int, nudge: Nudge) -> None:
    values = {
        "kind": nudge.kind.value,
        "subject": nudge.subject,
        "score_before": nudge.score_before,
        "outcome": nudge.outcome.value,
        "answer": nudge.answer.value,
    }
    db.put("nudges", {"member_id": member_id, "at": nudge.at}, values)


def forget_outcomes(db: Session, member_id: int) -> None:
    """The rows stay, because the daily cap counts them."""
    db.run("UPDATE nudges SET outcome = 'unknown', answer = '' WHERE member_id = ?", member_id)


def expire(db: Session, before: int) -> None:
    db.run("DELETE FROM nudges WHERE at < ?", before)
