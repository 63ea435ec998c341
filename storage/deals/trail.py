"""Everything that happened in a deal. Entries are only added; an erasure takes the words out of them."""

from collections.abc import Iterable
from functools import partial

from domain.deals.model import Entry, Happening, Party
from storage.deals.columns import columns_of, loaded
from storage.session import Session, readable


def _where(db: Session, condition: str, *parameters: object) -> list[Entry]:
    rows = db.rows(f"SELECT * FROM deal_entries WHERE {condition}", *parameters)
    return list(readable("deal_entries", partial(loaded, Entry), rows))


def add(db: Session, server_id: int, entries: Iterable[Entry]) -> None:
    for entry in entries:
        values = columns_of(entry) | {"server_id": server_id}
        marks = ", ".join("?" * len(values))
        db.run(f"INSERT INTO deal_entries ({', '.join(values)}) VALUES ({marks})", *values.values())


def of_deal(db: Session, deal_id: str, after: int = 0, up_to: int = 2**62) -> list[Entry]:
    return _where(
        db, "deal_id = ? AND position > ? AND position <= ? ORDER BY position", deal_id, after, up_to
    )


def of_manager(db: Session, user_id: int) -> list[Entry]:
    return _where(db, "manager_id = ? ORDER BY at, position", user_id)


def last_words(db: Session, deal_id: str) -> str:
    """The creator's."""
    newest = "deal_id = ? AND party = ? AND kind = ? ORDER BY position DESC LIMIT 1"
    found = _where(db, newest, deal_id, Party.CREATOR.value, Happening.SAID.value)
    return found[0].words if found else ""
