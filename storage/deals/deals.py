from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from domain.deals.model import Deal
from domain.deals.states import LIVE, State
from storage.deals.columns import columns_of, loaded
from storage.session import Session, readable

_IS_LIVE = f"state IN ({', '.join(repr(state.value) for state in LIVE)})"


def _where(db: Session, condition: str, *parameters: object) -> Iterator[Deal]:
    rows = db.stream(f"SELECT * FROM deals WHERE {condition}", *parameters)
    return readable("deals", partial(loaded, Deal), rows)


def _one(db: Session, condition: str, *parameters: object) -> Deal | None:
    found = list(_where(db, condition, *parameters))  # to its end, so that no cursor stays open
    return found[0] if found else None


def get(db: Session, deal_id: str) -> Deal | None:
    return _one(db, "id = ?", deal_id)


def numbered(db: Session, server_id: int, number: int) -> Deal | None:
    return _one(db, "server_id = ? AND number = ?", server_id, number)


def in_thread(db: Session, thread_id: int) -> Deal | None:
    return _one(db, "thread_id = ?", thread_id)


def of_creator(db: Session, user_id: int) -> list[Deal]:
    return list(_where(db, "creator_id = ? ORDER BY opened_at, number", user_id))


def of_campaign(db: Session, campaign_id: str) -> Iterator[Deal]:
    return _where(db, "campaign_id = ? ORDER BY number", campaign_id)


def live_in(db: Session, campaign_id: str, limit: int, *, only_held: bool = False) -> list[Deal]:
    held = "AND held = 1" if only_held else ""
    return list(_where(db, f"campaign_id = ? AND {_IS_LIVE} {held} LIMIT ?", campaign_id, limit))


def all_live_ids(db: Session) -> list[str]:
    return [row[0] for row in db.rows(f"SELECT id FROM deals WHERE {_IS_LIVE} ORDER BY server_id, number")]


def page(
    db: Session,
    server_id: int,
    limit: int,
    *,
    beyond: int = 0,
    newest_first: bool = False,
    campaign_id: str = "",
    states: Sequence[State] = (),
    name: str = "",
) -> list[Deal]:
    """`beyond` is the number of the last deal on the page before."""
    conditions: dict[str, Sequence[object]] = {"server_id = ?": [server_id]}
    if beyond:
        conditions["number < ?" if newest_first else "number > ?"] = [beyond]
    if campaign_id:
        conditions["campaign_id = ?"] = [campaign_id]
    if states:
        conditions[f"state IN ({', '.join('?' * len(states))})"] = [state.value for state in states]
    if name:
        conditions["REPLACE(LOWER(creator_name), LOWER(?), '') <> LOWER(creator_name)"] = [name]
    parameters = [value for values in conditions.values() for value in values]
    order = f"ORDER BY number {'DESC' if newest_first else ''} LIMIT ?"
    return list(_where(db, f"{' AND '.join(conditions)} {order}", *parameters, limit))


def threads_to_read(db: Session, server_id: int, stale_since: int) -> list[tuple[int, int]]:
    """The thread and the last message read, of each live deal that has not long been stale."""
    rows = db.rows(
        f"""SELECT thread_id, read_up_to FROM deals WHERE server_id = ? AND {_IS_LIVE}
        AND thread_id IS NOT NULL AND (state <> ? OR quiet_since >= ?) ORDER BY number""",
        *(server_id, State.STALE.value, stale_since),
    )
    return [(thread_id, read_up_to) for thread_id, read_up_to in rows]


def states_in(db: Session, campaign_id: str) -> Counter[State]:
    rows = db.rows("SELECT state, COUNT(*) FROM deals WHERE campaign_id = ? GROUP BY state", campaign_id)
    return Counter({State(state): count for state, count in rows})


def save(db: Session, deal: Deal) -> None:
    """Whoever calls this also saves the campaign's tracker."""
    db.also_changes(deal.server_id)
    db.put("deals", {"id": deal.id}, columns_of(deal, without=("id",)))


def note_read(db: Session, thread_id: int, message_id: int) -> None:
    db.run(
        "UPDATE deals SET read_up_to = ? WHERE thread_id = ? AND read_up_to < ?",
        *(message_id, thread_id, message_id),
    )


def count_model_call(db: Session, deal: Deal) -> None:
    db.also_changes(deal.server_id)
    db.run("UPDATE deals SET model_calls = model_calls + 1 WHERE id = ?", deal.id)
