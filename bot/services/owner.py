"""What the application's owner may do to members' accounts, and what they must hear of."""

from bot.messages import owner as messages
from bot.messages import words
from bot.messages.model import Message, to_json
from bot.services.call import Call
from domain.refusal import Refusal
from storage import allowances, blocked, facts, members, outbox, tables
from storage.engine import Recovery
from storage.session import Session

NEVER_STALE = 2**62
LISTED = 20


def announce_recovery(db: Session, recovery: Recovery) -> None:
    tell(db, messages.recovered(recovery))


def tell_once(db: Session, topic: str, message: Message) -> None:
    if facts.get(db, f"owner told: {topic}") is None:
        facts.put(db, f"owner told: {topic}", "")
        tell(db, message)


def tell(db: Session, message: Message) -> None:
    outbox.add(db, None, f"{outbox.OWNER}:0", to_json(message), NEVER_STALE)


def usage(call: Call, member_id: int | None) -> Message:
    totals = tables.bytes_by_member(call.db)
    if member_id and member_id not in totals:
        raise Refusal("I store nothing of theirs.")
    largest = []
    for member, size in [(member_id, totals[member_id])] if member_id else totals.most_common(LISTED):
        largest.append((member, size, *allowances.get(call.db, member, call.installation.member_cap)))
    return messages.usage(largest, len(totals), totals.total(), blocked.newest(call.db, LISTED))


def set_cap(call: Call, member_id: int, megabytes: int | None) -> Message:
    if not members.exists(call.db, member_id):
        raise Refusal("They have not opted in, so they store nothing.")
    cap = None if megabytes is None else megabytes * 10**6
    allowances.set_cap(call.db, member_id, cap)
    limit = allowances.get(call.db, member_id, call.installation.member_cap).cap
    return Message(
        f"<@{member_id}> may store {words.size(limit) if limit else 'any amount'} of raw activity."
    )


def block(call: Call, user_id: int) -> Message:
    if user_id == call.user_id:
        raise Refusal("Blocking yourself would leave nobody to undo it.")
    blocked.add(call.db, user_id, call.now)
    call.outlast_restores(blocked.BLOCK, user_id)
    return Message(
        f"<@{user_id}> is blocked: their commands and tokens are refused, and I send them nothing. "
        "Their data stays, and they can still export or erase it."
    )


def unblock(call: Call, user_id: int) -> Message:
    if not blocked.remove(call.db, user_id):
        raise Refusal("They aren't blocked.")
    call.outlast_restores(blocked.UNBLOCK, user_id)
    return Message(f"<@{user_id}> is no longer blocked.")
