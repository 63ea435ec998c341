"""Turning deals on in a server, and its token."""

from collections.abc import Sequence
from dataclasses import replace

from bot.messages.deals import setup as messages
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals import mishaps
from bot.services.deals.access import Asker, as_manager
from domain.deals.campaign import Setup
from domain.refusal import NotAllowed, Refusal
from storage import tombstones
from storage.deals import erasure, letters, setups


def set_up(call: Call, asker: Asker, setup: Setup, warnings: Sequence[str]) -> Message:
    _must_run_server(asker)
    if setup.managers_id == setup.server_id:
        raise Refusal("With @everyone as managers, every creator could see the budget. Choose another role.")
    if old := setups.get(call.db, setup.server_id):
        setup = replace(setup, last_number=old.last_number)
        if old.escalations_id != setup.escalations_id:
            letters.redirect(call.db, old.escalations_id, setup.escalations_id)
    setups.save(call.db, setup)
    mishaps.try_again(call.db, setup.server_id)
    return messages.saved(setup, warnings)


def make_token(call: Call, asker: Asker, token_id: str, token_hash: str) -> Message:
    replaces = _revoke(call, asker)
    setups.save_token(call.db, setups.Token(asker.server_id, token_id), token_hash)
    return messages.token(call.installation.public_url, replaces=replaces)


def revoke_token(call: Call, asker: Asker) -> Message:
    if not _revoke(call, asker):
        raise Refusal("This server has no token.")
    return messages.REVOKED


def _revoke(call: Call, asker: Asker) -> bool:
    _must_run_server(asker)
    as_manager(call, asker)
    if token := setups.token_of(call.db, asker.server_id):
        tombstone = tombstones.Tombstone(call.now, erasure.SERVER_TOKEN, token.id)
        tombstones.apply(call.db, tombstone)
        tombstones.record(call.db, tombstone)
    return token is not None


def _must_run_server(asker: Asker) -> None:
    """A server can override who sees a command, so its default permission is not enough."""
    if not asker.runs_server:
        raise NotAllowed("That needs the Manage Server permission.")
