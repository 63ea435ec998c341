"""One unit saves an interaction's key, its change with an audit row, and its reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.messages.chat.notices import what_goes_to_the_model
from bot.messages.members import with_unreachable_notice
from bot.messages.model import Message, to_json
from bot.services.call import Call
from domain.members import Member
from domain.time import HOUR
from storage import audit, inbox, members, outbox

# Discord cannot repeat an interaction whose token has expired.
REMEMBERED_FOR = HOUR


@dataclass(frozen=True)
class Asked:
    id: int
    token: str
    message_id: int  # replies that replace the same message keep their order
    expires_at: int
    action: str
    letter_id: str
    in_server: bool
    public: bool = False  # others read the reply, so it carries no personal notice


def once(call: Call, asked: Asked, use_case: Callable[[Call], Message]) -> bool:
    """False for a repeat, which changes nothing."""
    key = f"interaction:{asked.id}"
    if inbox.find(call.db, key):
        return False
    message, warned = use_case(call), False
    if not asked.public:
        message, warned = with_notices(call, message, in_server=asked.in_server)
    owner = call.user_id if members.exists(call.db, call.user_id) else None
    inbox.record(call.db, key, owner, inbox.Handled(), call.now + REMEMBERED_FOR)
    if owner:
        audit.record(call.db, owner, key, call.now, asked.action)
    if warned:
        notices_given(call)
    destination = f"{outbox.REPLY}:{asked.message_id}"
    outbox.add(
        call.db,
        owner,
        destination,
        to_json(message),
        asked.expires_at,
        token=asked.token,
        letter_id=asked.letter_id,
    )
    return True


def with_notices(call: Call, message: Message, *, in_server: bool) -> tuple[Message, bool]:
    """Adds what the member has yet to be told. True where there was anything."""
    member = members.get(call.db, call.user_id)
    if member is None:
        return message, False
    told = message
    if notice := _model_notice(call, member):
        told = replace(told, text=f"{told.text}\n-# {notice}".strip())
    if member.unreachable:
        told = with_unreachable_notice(told, member, in_server=in_server)
    return told, told is not message


def notices_given(call: Call) -> None:
    """Once a member has been told that we cannot reach them, we try again."""
    take_model_notice(call)
    members.set_unreachable(call.db, call.user_id, False)


def take_model_notice(call: Call) -> str:
    member, terms = members.get(call.db, call.user_id), call.installation.model
    if not (member and terms and (notice := _model_notice(call, member))):
        return ""
    members.save(call.db, replace(member, told_of_model=terms.host))
    return notice


def _model_notice(call: Call, member: Member) -> str:
    terms = call.installation.model
    return what_goes_to_the_model(terms, member) if terms and member.told_of_model != terms.host else ""
