"""Routes for threads."""

from datetime import datetime

from playground.standin import payloads
from playground.standin.errors import ApiError, Json
from playground.standin.gateway import Intent
from playground.standin.ids import created_at
from playground.standin.limits import fields
from playground.standin.model import User
from playground.standin.permissions import Permission
from playground.standin.places import PRIVATE_THREAD, PUBLIC_THREAD, TEXT, Channel
from playground.standin.routes.call import Call, Route, snowflake


def create(call: Call) -> Json:
    parent, body = call.channel(), call.body
    if parent.type != TEXT:
        raise ApiError(50024)
    kind = body.get("type") or PRIVATE_THREAD
    fields.one_of(kind, "type", (PUBLIC_THREAD, PRIVATE_THREAD))
    fields.text(body.get("name"), "name", 100, required=True)
    fields.one_of(body.get("auto_archive_duration"), "auto_archive_duration", (None, 60, 1440, 4320, 10080))
    private = kind == PRIVATE_THREAD
    call.require(parent, Permission.create_private_threads if private else Permission.create_public_threads)
    return payloads.channel(parent.add_thread(body["name"], call.world.bot, private=private))


def edit(call: Call) -> Json:
    thread, body = _thread(call), call.body
    fields.text(body.get("name"), "name", 100)
    if thread.locked or body.get("locked"):
        call.require(thread, Permission.manage_threads)
    if thread.archived and body.get("archived") is not False:
        raise ApiError(50083)
    thread.name = body.get("name") or thread.name
    thread.change_thread(
        archived=body.get("archived", thread.archived), locked=body.get("locked", thread.locked)
    )
    return payloads.channel(thread)


def delete(call: Call) -> Json:
    channel = call.channel()
    call.require(channel, Permission.manage_threads if channel.parent else Permission.manage_channels)
    channel.delete()
    return payloads.channel(channel)


def add_member(call: Call) -> None:
    thread, user = _open_thread_and_member(call)
    call.require(thread, Permission.send_messages_in_threads)
    if not thread.parent or not thread.parent.permissions_of(user):
        raise ApiError(50001)
    thread.admit(user)


def remove_member(call: Call) -> None:
    thread, user = _open_thread_and_member(call)
    thread.members.discard(user)
    call.world.tell_watchers("channel", thread)


def get_member(call: Call) -> Json:
    thread, user = _thread(call), call.world.user(call.id("user"))
    if not user or user not in thread.members:
        raise ApiError(10007)
    return payloads.thread_member(thread, user)


def list_members(call: Call) -> list[Json]:
    thread = _thread(call)
    call.require_intent(Intent.members)
    return [payloads.thread_member(thread, user) for user in thread.members]


def list_active(call: Call) -> Json:
    return _listing(call, payloads.active_threads(call.server())[::-1])


def list_joined_archived(call: Call) -> Json:
    """Pages by id, where the list of all archived threads pages by the time of archiving."""
    before = snowflake(call.query.get("before", 2**64), "before")
    joined = [each for each in _archived(call) if call.world.bot in each.members and each.id < before]
    return _listing(call, joined[::-1], call.limit(50, 100))


def list_archived(call: Call) -> Json:
    call.require(call.channel(), Permission.manage_threads)
    threads = sorted(_archived(call), key=_archived_at, reverse=True)
    if before := call.query.get("before"):
        threads = [each for each in threads if _archived_at(each) < datetime.fromisoformat(before)]
    return _listing(call, threads, call.limit(50, 100))


def _archived(call: Call) -> list[Channel]:
    parent = call.channel()
    call.require(parent, Permission.read_message_history)
    siblings = parent.server.threads if parent.server else []
    return [
        each for each in siblings if each.parent is parent and each.archived and each.type == PRIVATE_THREAD
    ]


def _archived_at(thread: Channel) -> datetime:
    return datetime.fromisoformat(thread.archive_changed_at or created_at(thread.id))


def _listing(call: Call, threads: list[Channel], limit: int | None = None) -> Json:
    bot, page = call.world.bot, threads[:limit]
    return {
        "threads": [payloads.channel(each) for each in page],
        "members": [payloads.thread_member(each, bot) for each in page if bot in each.members],
        "has_more": len(page) < len(threads),
    }


def _open_thread_and_member(call: Call) -> tuple[Channel, User]:
    thread = _thread(call)
    assert thread.server
    if not (user := thread.server.members.get(call.id("user"))):
        raise ApiError(10007)
    if thread.archived:
        raise ApiError(50083)
    return thread, user


def _thread(call: Call) -> Channel:
    thread = call.channel()
    if not thread.parent:
        raise ApiError(50024)
    return thread


ROUTES: list[Route] = [
    ("POST", "/channels/{channel}/threads", create),
    ("PATCH", "/channels/{channel}", edit),
    ("PUT", "/channels/{channel}/thread-members/{user}", add_member),
    ("GET", "/channels/{channel}/users/@me/threads/archived/private", list_joined_archived),
    ("GET", "/channels/{channel}/threads/archived/private", list_archived),
    ("GET", "/channels/{channel}/thread-members", list_members),
    ("GET", "/channels/{channel}/thread-members/{user}", get_member),
    ("DELETE", "/channels/{channel}/thread-members/{user}", remove_member),
    ("DELETE", "/channels/{channel}", delete),
    ("GET", "/guilds/{guild}/threads/active", list_active),
]
