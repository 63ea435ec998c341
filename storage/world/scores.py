"""The little of a member's intervals that insights need, since they read months of them."""

from domain.focus.ranges import covered, mask
from domain.time import QUARTER
from storage.focus import breaks
from storage.session import Session


def between(db: Session, member_id: int, start: int, end: int) -> list[tuple[int, int]]:
    """The start and the score that counts, as in `Interval.score`, of each scored quarter hour."""
    rows = db.rows(
        """SELECT start_at, member_score, COALESCE(member_score, import_score, model_score, rules_score)
        FROM intervals WHERE member_id = ? AND start_at >= ? AND start_at < ? ORDER BY start_at""",
        *(member_id, start, end),
    )
    excused = mask(breaks.excused(db, member_id, start, end))
    return [
        (at, score)
        for at, own, score in rows
        if isinstance(score, int) and (own or not excused or not covered(at, at + QUARTER, excused))
    ]
