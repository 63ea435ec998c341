"""A member's context and a server's audience, and the fixed sentences around chat."""

from dataclasses import replace

from bot.core import hooks
from bot.core.actions import simple
from bot.core.context import Context, SystemContext
from bot.core.messages import Button, Message
from bot.voice.compose import help_pointer
from domain.chat.severity import Severity
from domain.chat.turns import FOLLOW_UP_KEPT, TEXT_KEPT, Audience
from domain.refusal import Refusal
from storage import chat, servers
from storage.memory import memories
from storage.session import Signal

MAX_LISTED = 40


NOT_SAVED = "-# ⚠️ Not saved: I can't write to my database right now, so I won't remember this."
CANNOT_SAVE = "I can't save anything right now, so nothing was changed."
TOO_LATE = "You wrote that while I was offline, so I changed nothing. Say it again if you still want it."
NEW_CHAT = Message(
    "Fresh start: what we said so far is no longer part of the conversation. My mood stays as it is."
)
NOTHING = Message()
_HELP_BUTTON = ((Button("Where to get help", "chat.help"),),)
GENTLE_QUESTION = Message(
    "I may be misreading you, and I'd rather ask than guess: are you all right?", rows=_HELP_BUTTON
)
STILL_HERE = Message("I'm listening, and you can tell me more if you want to.", rows=_HELP_BUTTON)
GLAD_TO_HEAR = Message("I'm glad to hear that, and sorry if I misread you. We'll carry on as usual.")
SENT_BY_DM = "I'm taking that seriously, and I've written to you privately."


# -- A member's context, and a server's audience.


def start_new_chat(ctx: Context) -> Message:
    last = chat.last_turn_at(ctx.db, ctx.member.id)
    chat.start_context(ctx.db, ctx.user_id, max(ctx.now, last + 1))
    return NEW_CHAT


def show_audience(ctx: Context, server_id: int) -> Message:
    return audience(servers.audience(ctx.db, server_id), saved=False)


def change_audience(
    ctx: Context, server_id: int, action: str, channel: int | None, role: int | None
) -> Message:
    ctx.db.also_changes(server_id)
    old = servers.audience(ctx.db, server_id)
    channels, roles = (frozenset([target] if target else []) for target in (channel, role))
    if action in ("allow", "remove") and not (channel or role):
        raise Refusal(f"Give the `channel` or `role` to {action}.")
    new = {
        "allow": Audience(True, old.channels | channels, old.roles | roles),
        "remove": replace(old, channels=old.channels - channels, roles=old.roles - roles),
        "everywhere": Audience(),
        "off": replace(old, on=False),
    }[action]
    if action == "remove" and ((old.channels and not new.channels) or (old.roles and not new.roles)):
        new = replace(new, on=False)  # an empty list allows all, which is the opposite of what was meant
    if len(new.channels) + len(new.roles) > MAX_LISTED:
        raise Refusal(f"A server can list {MAX_LISTED} channels and roles.")
    servers.save_audience(ctx.db, server_id, new)
    return audience(new, saved=True)


@hooks.hourly
def _expire_turns(ctx: SystemContext) -> None:
    memories.expire_mentions(ctx.db, ctx.now - TEXT_KEPT)
    expired = chat.expire_turns(ctx.db, ctx.now - TEXT_KEPT)
    if expired + chat.expire_follow_ups(ctx.db, ctx.now - FOLLOW_UP_KEPT):
        ctx.db.signals.add(Signal.ERASED)


@hooks.after_restore
def _skip_answered_messages(ctx: SystemContext, newest_message_id: int) -> None:
    chat.move_all_cursors(ctx.db, newest_message_id)
    chat.clear_tasks(ctx.db)


# -- Fixed sentences around chat.


def where_to_get_help() -> Message:
    return Message(help_pointer())


def help_in_brief(*, public: bool) -> Message:
    if public:
        return Message(rows=_HELP_BUTTON)
    return Message(
        "If you are in danger, or have taken something, call your emergency number now. "
        "https://findahelpline.com has somebody to talk to at any hour."
    )


def to_a_stranger(severity: Severity) -> Message:
    how = "I'm a bot, and I store nothing of yours, this message included, until you run `/start`."
    if severity is Severity.SELF_HARM:
        return Message(f"{help_pointer()}\n-# {how}")
    if severity is Severity.DOUBTFUL:
        return Message(f"{GENTLE_QUESTION.text}\n-# {how}", rows=_HELP_BUTTON)
    if severity is Severity.SERIOUS:
        return Message(f"I'm sorry; that sounds hard. {how}")
    return Message(f"Hello! {how} After that we can talk.")


def audience(shown: Audience, *, saved: bool) -> Message:
    where = " ".join(f"<#{channel}>" for channel in sorted(shown.channels)) or "every channel"
    whom = " ".join(f"<@&{role}>" for role in sorted(shown.roles)) or "everyone"
    state = (
        f"I answer mentions in {where}, from {whom}." if shown.on else "I answer no mentions in this server."
    )
    return Message(
        f"{'Saved. ' * saved}{state}\n-# In a channel I never use anyone's figures or DMs. "
        "`/chat` stays private."
    )


simple("new_chat", "newchat", start_new_chat, "Start a new chat", r"new chat", changes=True)
