"""What is stored about a member, storing less, and erasing all of it."""

from dataclasses import replace

from bot.messages import data as messages
from bot.messages import owner as owner_messages
from bot.messages.deals import privacy as deal_messages
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals.forgetting import forget_party
from bot.services.focus import breaks, rules
from bot.services.members import save_settings
from domain.refusal import Refusal
from domain.time import MINUTE
from storage import members, tables
from storage.deals import erasure
from storage.focus.breaks import COLLECTION_OFF, COLLECTION_ON

CONFIRM_WITHIN = 15 * MINUTE


def show_privacy(call: Call) -> Message:
    in_deals = erasure.known_since(call.db, call.user_id) is not None
    if in_deals and not members.exists(call.db, call.user_id):
        return deal_messages.ONLY_DEALS
    shown = _stored_about_member(call)
    return replace(shown, fields=(*shown.fields, deal_messages.STORED)) if in_deals else shown


def _stored_about_member(call: Call) -> Message:
    return messages.privacy(
        call.member, breaks.is_collecting(call), tables.sizes(call.db, call.user_id), call.installation.model
    )


def change_privacy(call: Call, keep_days: int | None, titles: bool | None, collect: bool | None) -> Message:
    old = call.member
    new = replace(
        old,
        title_days=keep_days or old.title_days,
        stores_titles=old.stores_titles if titles is None else titles,
    )
    save_settings(call, new)
    if old.stores_titles and not new.stores_titles:
        rules.scrub_past(call)
    if collect is not None:
        breaks.set_collecting(call, collect)
        call.outlast_restores(COLLECTION_ON if collect else COLLECTION_OFF, call.user_id)
    return messages.privacy_saved(new, breaks.is_collecting(call))


def ask_to_erase(call: Call) -> Message:
    _known_since(call)
    question = messages.confirm_erasure(call.user_id, call.now)
    if erasure.known_since(call.db, call.user_id) is None:
        return question
    return deal_messages.with_deals(question, is_member=members.exists(call.db, call.user_id))


def check_confirmation(call: Call, asked_at: int, command: str = "/data erase") -> None:
    # An old button must not erase what was stored after a new start.
    if asked_at < _known_since(call) or call.now - asked_at > CONFIRM_WITHIN:
        raise Refusal(f"That button has expired, and nothing was erased. Run `{command}` again.")


def erase(call: Call, asked_at: int) -> Message:
    check_confirmation(call, asked_at)
    members.erase(call.db, call.user_id)
    call.outlast_restores(members.MEMBER_ERASED, call.user_id)
    return deal_messages.with_deals_erased(messages.ERASED) if forget_party(call) else messages.ERASED


def ask_to_erase_other(call: Call, user_id: int) -> Message:
    _as_other(call, user_id)
    return owner_messages.confirm_erasure(user_id, call.now)


def check_other(call: Call, user_id: int, asked_at: int) -> None:
    check_confirmation(_as_other(call, user_id), asked_at, "/admin erase")


def erase_other(call: Call, user_id: int, asked_at: int) -> Message:
    """For the bot's owner, where somebody can no longer run `/data erase`."""
    call.db.also_changes(user_id)
    erase(_as_other(call, user_id), asked_at)
    return owner_messages.erased(user_id)


def _as_other(call: Call, user_id: int) -> Call:
    if not members.exists(call.db, user_id) and erasure.known_since(call.db, user_id) is None:
        raise Refusal("I store nothing of theirs.")
    return replace(call, user_id=user_id)


def _known_since(call: Call) -> int:
    """A creator needs no `/start`."""
    member = members.get(call.db, call.user_id)
    since = member.started_at if member else erasure.known_since(call.db, call.user_id)
    if since is None:
        raise Refusal("I store nothing about you.")
    return since
