"""Where a server's deals take place, and its token."""

from typing import NamedTuple

from domain.deals.campaign import Setup
from storage import servers
from storage.deals.columns import columns_of, loaded
from storage.session import Session


class Token(NamedTuple):
    server_id: int
    id: str


def get(db: Session, server_id: int) -> Setup | None:
    row = db.row("SELECT * FROM deal_setups WHERE server_id = ?", server_id)
    return loaded(Setup, row) if row else None


def save(db: Session, setup: Setup) -> None:
    db.also_changes(setup.server_id)
    servers.ensure(db, setup.server_id)
    db.put("deal_setups", {"server_id": setup.server_id}, columns_of(setup, without=("server_id",)))


def frozen(db: Session, server_id: int) -> bool:
    return db.value("SELECT removed_at FROM deal_setups WHERE server_id = ?", server_id) is not None


def token_of(db: Session, server_id: int) -> Token | None:
    row = db.row("SELECT server_id, id FROM server_tokens WHERE server_id = ?", server_id)
    return Token(*row) if row else None


def token_with(db: Session, token_hash: str) -> Token | None:
    row = db.row("SELECT server_id, id FROM server_tokens WHERE token_hash = ?", token_hash)
    return Token(*row) if row else None


def save_token(db: Session, token: Token, token_hash: str) -> None:
    db.put("server_tokens", {"server_id": token.server_id}, {"id": token.id, "token_hash": token_hash})
