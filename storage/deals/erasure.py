"""What goes when somebody who took part in deals erases their data. Amounts and transitions stay.

These are a tombstone's statements, so that they also run on a restored database.
"""

from storage.registry import declare_tombstone
from storage.session import Session

_ID = "CAST(:id AS BIGINT)"
_THEIRS = f"(SELECT id FROM deals WHERE creator_id = {_ID} AND opened_at <= :at)"
PARTY = declare_tombstone(
    "party to deals",
    *(
        f"DELETE FROM {table} WHERE deal_id IN {_THEIRS}"
        for table in ("outbox", "deal_errands", "deal_delivered")
    ),
    # Everyone's words, because the bot and the managers quote and name the creator.
    f"UPDATE deal_entries SET words = '' WHERE deal_id IN {_THEIRS}",
    f"UPDATE deals SET creator_id = NULL, creator_name = '', thread_id = NULL, read_up_to = 0 "
    f"WHERE id IN {_THEIRS}",
    f"UPDATE deal_entries SET manager_id = NULL, words = '' WHERE manager_id = {_ID} AND at <= :at",
    f"DELETE FROM prospects WHERE creator_id = {_ID} AND added_at <= :at",
    permanent=True,
)
SERVER_TOKEN = declare_tombstone("server token", "DELETE FROM server_tokens WHERE id = :id", permanent=True)
# Not permanent, because an import may bring it back.
CAMPAIGN = declare_tombstone("campaign", "DELETE FROM campaigns WHERE id = :id")


def known_since(db: Session, user_id: int) -> int | None:
    """None for somebody whom no deal or roster names."""
    return min(_times(db, user_id, "MIN"), default=None)


def known_until(db: Session, user_id: int) -> int:
    return max(_times(db, user_id, "MAX"), default=0)


def _times(db: Session, user_id: int, extreme: str) -> list[int]:
    found = (
        db.value(f"SELECT {extreme}(opened_at) FROM deals WHERE creator_id = ?", user_id),
        db.value(f"SELECT {extreme}(at) FROM deal_entries WHERE manager_id = ?", user_id),
        db.value(f"SELECT {extreme}(added_at) FROM prospects WHERE creator_id = ?", user_id),
    )
    return [at for at in found if at is not None]
