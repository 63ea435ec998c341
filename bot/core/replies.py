"""One unit saves an interaction's key, its change with an audit row, and its reply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.core import hooks, words
from bot.core.context import Context
from bot.core.messages import ChannelMenu, Message, to_json
from domain.members import Member, ModelTerms
from domain.time import HOUR
from storage import inbox, members, outbox

# Discord cannot repeat an interaction whose token has expired.
REMEMBERED_FOR = HOUR


@dataclass(frozen=True)
class InteractionRef:
    id: int
    token: str
    message_id: int  # replies that replace the same message keep their order
    expires_at: int
    action: str
    letter_id: str
    in_server: bool
    public: bool = False  # others read the reply, so it carries no personal notice


def once(ctx: Context, asked: InteractionRef, use_case: Callable[[Context], Message]) -> bool:
    """False for a repeat, which changes nothing."""
    key = f"interaction:{asked.id}"
    if inbox.find(ctx.db, key):
        return False
    # The hook runs first, so that the time before ages under the old settings. For `/start` it runs last.
    was_member = _note_interaction(ctx, asked.id)
    message, warned = use_case(ctx), False
    if not was_member:
        _note_interaction(ctx, asked.id)
    if not asked.public:
        message, warned = with_notices(ctx, message, in_server=asked.in_server)
    owner = ctx.user_id if members.exists(ctx.db, ctx.user_id) else None
    inbox.record(ctx.db, key, owner, inbox.Handled(), ctx.now + REMEMBERED_FOR)
    if owner:
        inbox.record_audit(ctx.db, owner, key, ctx.now, asked.action)
    if warned:
        notices_given(ctx)
    destination = f"{outbox.REPLY}:{asked.message_id}"
    outbox.add(
        ctx.db,
        owner,
        destination,
        to_json(message),
        asked.expires_at,
        token=asked.token,
        letter_id=asked.letter_id,
    )
    return True


def after_showing(ctx: Context, interaction_id: int, gave_notices: bool) -> None:
    """Runs after a reply that changed nothing, so that the reply shows what the member came back to."""
    _note_interaction(ctx, interaction_id)
    if gave_notices:
        notices_given(ctx)


def _note_interaction(ctx: Context, interaction_id: int) -> bool:
    if is_member := members.exists(ctx.db, ctx.user_id):
        hooks.on_interaction.run(ctx, interaction_id)
    return is_member


def with_notices(ctx: Context, message: Message, *, in_server: bool) -> tuple[Message, bool]:
    """Adds what the member has yet to be told. True where there was anything."""
    member = members.get(ctx.db, ctx.user_id)
    if member is None:
        return message, False
    told = message
    if notice := _model_notice(ctx, member):
        told = replace(told, text=f"{told.text}\n-# {notice}".strip())
    if member.unreachable:
        told = with_unreachable_notice(told, member, in_server=in_server)
    return told, told is not message


def notices_given(ctx: Context) -> None:
    """Once a member has been told that we cannot reach them, we try again."""
    take_model_notice(ctx)
    members.set_unreachable(ctx.db, ctx.user_id, False)


def take_model_notice(ctx: Context) -> str:
    member, terms = members.get(ctx.db, ctx.user_id), ctx.installation.model
    if not (member and terms and (notice := _model_notice(ctx, member))):
        return ""
    members.save(ctx.db, replace(member, told_of_model=terms.host))
    return notice


def _model_notice(ctx: Context, member: Member) -> str:
    terms = ctx.installation.model
    return what_goes_to_the_model(terms, member) if terms and member.told_of_model != terms.host else ""


def what_goes_to_the_model(terms: ModelTerms, member: Member | None) -> str:
    where = "on this bot's own machine" if terms.local else f"at {words.plain(terms.host)}"
    if member and not member.uses_model:
        return f"There is a language model {where}, and nothing of yours goes to it."
    titles = (
        "your window titles and the memories that fit too"
        if terms.local or (member and terms.sees_titles(member))
        else "no window titles or memories unless you opt in"
    )
    return (
        f"A language model {where} gets your chat with me, your nickname, today's figures and "
        "the names of your "
        f"apps and sites; it gets {titles}. `/settings model` changes that."
    )


def with_unreachable_notice(message: Message, member: Member, *, in_server: bool) -> Message:
    problem = (
        f"I can't post in <#{member.channel_id}>. Let me view it, send messages and embed links there"
        if member.channel_id
        else "I can't send you DMs. Open them in this server's privacy settings"
    )
    other_ways = "your DMs (`/settings dm`), another channel" if member.channel_id else "a channel"
    notice = f"⚠️ {problem}, or have my messages go to {other_ways} or a private thread (`/settings channel`)."
    menu = ((ChannelMenu("Send my messages to…", "settings.channel"),),) if in_server else ()
    return replace(message, text=f"{notice}\n\n{message.text}".strip(), rows=(*message.rows, *menu)[:5])
