"""Routes for the messages in a channel, a thread or a DM."""

import time

from playground.standin import drafts, payloads
from playground.standin.errors import ApiError, InvalidForm, Json
from playground.standin.limits import fields
from playground.standin.model import EPHEMERAL, LOADING, Message
from playground.standin.permissions import Permission
from playground.standin.places import Channel
from playground.standin.routes.call import Call, Route, snowflake


def get_channel(call: Call) -> Json:
    return payloads.channel(call.channel())


def create(call: Call) -> Json:
    world, body, channel = call.world, call.body, call.channel()
    _require_sending(call, channel)
    message = Message(world.ids.next(), channel, world.bot, reply_to=_replied_to(call, channel))
    drafts.apply(message, body, call.files)
    message.flags = (body.get("flags") or 0) & ~(EPHEMERAL | LOADING)
    if (nonce := body.get("nonce")) is None:
        world.post(message)
        return payloads.message(message)
    while world.nonces and next(iter(world.nonces.values()))[0] + world.nonce_window <= time.monotonic():
        world.nonces.popitem(last=False)
    if body.get("enforce_nonce") and str(nonce) in world.nonces:
        _, message = world.nonces[str(nonce)]
        if message.id not in message.channel.log:
            raise ApiError(10008)
    else:
        world.nonces.setdefault(str(nonce), (time.monotonic(), message))
        world.post(message, nonce)
    return payloads.message(message) | {"nonce": nonce}


def history(call: Call) -> list[Json]:
    channel, limit = call.channel(), call.limit(50, 100)
    if Permission.read_message_history not in channel.permissions_of(call.world.bot):
        return []  # Discord answers with an empty page, not with an error.
    visible = [message.id for message in channel.log.values() if not message.ephemeral]
    return [_readable(call, channel.log[each]) for each in reversed(call.page(visible, limit, from_end=True))]


def get(call: Call) -> Json:
    if Permission.read_message_history not in call.channel().permissions_of(call.world.bot):
        raise ApiError(50001)
    return _readable(call, _message(call))


def edit(call: Call) -> Json:
    message = _message(call)
    if message.author is not call.world.bot:
        raise ApiError(50005)
    if message.channel.archived:
        raise ApiError(50083)
    _require_media(call, message.channel)
    drafts.apply(message, call.body, call.files)
    call.world.edited(message)
    return payloads.message(message)


def delete(call: Call) -> None:
    message = _message(call)
    if message.author is not call.world.bot:
        if not message.channel.server:
            raise ApiError(50003)
        call.require(message.channel, Permission.manage_messages)
    call.world.delete(message)


def typing(call: Call) -> None:
    channel = call.channel()
    _require_sending(call, channel)
    call.world.tell_watchers("typing", channel)


def list_webhooks(call: Call) -> list[Json]:
    channel = call.channel()
    call.require(channel, Permission.manage_webhooks)
    return [
        {"id": str(hook.id), "name": hook.name, "type": 1, "channel_id": str(channel.id)}
        | {"application_id": None, "avatar": None}
        for hook in channel.webhooks
    ]


def _message(call: Call) -> Message:
    message = call.channel().log.get(call.id("message"))
    if not message or message.ephemeral:
        raise ApiError(10008)
    return message


def _readable(call: Call, message: Message) -> Json:
    may_read = call.world.privileged_intents or not call.world.content_is_privileged(message)
    return payloads.message(message, with_content=may_read)


def _replied_to(call: Call, channel: Channel) -> int | None:
    if not (reference := fields.mapping(call.body.get("message_reference"), "message_reference")):
        return None
    if Permission.read_message_history not in channel.permissions_of(call.world.bot):
        raise ApiError(160002)
    message_id = snowflake(reference.get("message_id"), "message_reference.message_id")
    if message_id in channel.log:
        return message_id
    if reference.get("fail_if_not_exists", True):
        raise InvalidForm("message_reference", "Unknown message")
    return None


def _require_sending(call: Call, channel: Channel) -> None:
    if channel.recipient and not call.world.people[channel.recipient.id].dms_open:
        raise ApiError(50007)
    call.require(channel, Permission.send_messages_in_threads if channel.parent else Permission.send_messages)
    if channel.locked and Permission.manage_threads not in channel.permissions_of(call.world.bot):
        raise ApiError(160005)
    _require_media(call, channel)


def _require_media(call: Call, channel: Channel) -> None:
    if call.body.get("embeds"):
        call.require(channel, Permission.embed_links)
    if call.files:
        call.require(channel, Permission.attach_files)


ROUTES: list[Route] = [
    ("GET", "/channels/{channel}", get_channel),
    ("GET", "/channels/{channel}/webhooks", list_webhooks),
    ("POST", "/channels/{channel}/typing", typing),
    ("POST", "/channels/{channel}/messages", create),
    ("GET", "/channels/{channel}/messages", history),
    ("GET", "/channels/{channel}/messages/{message}", get),
    ("PATCH", "/channels/{channel}/messages/{message}", edit),
    ("DELETE", "/channels/{channel}/messages/{message}", delete),
]
