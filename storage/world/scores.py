"""The little of a member's intervals that insights need, since they read months of them."""

from storage.session import Session


def between(db: Session, member_id: int, start: int, end: int) -> list[tuple[int, int]]:
    """The start and the score that counts, of each scored quarter hour."""
    rows = db.rows(
        """SELECT start_at, COALESCE(member_score, import_score, model_score, rules_score) FROM intervals
        WHERE member_id = ? AND start_at >= ? AND start_at < ? ORDER BY start_at""",
        *(member_id, start, end),
    )
    return [(at, score) for at, score in rows if isinstance(score, int)]
