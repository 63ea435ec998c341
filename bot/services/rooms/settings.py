"""A server's list of study rooms."""

from bot.messages.model import Message
from bot.messages.rooms import rooms as messages
from bot.services.call import Call
from domain.refusal import Refusal
from domain.rooms.stays import MAX_ROOMS
from storage.rooms import rooms


def show_rooms(call: Call, server_id: int) -> Message:
    return messages.rooms_of_server(rooms.of_server(call.db, server_id))


def add_room(call: Call, server_id: int, channel_id: int) -> Message:
    if len({*rooms.of_server(call.db, server_id), channel_id}) > MAX_ROOMS:
        raise Refusal(f"This server has {MAX_ROOMS} study rooms, which is the limit.")
    rooms.add(call.db, server_id, channel_id)
    return show_rooms(call, server_id)


def remove_rooms(call: Call, server_id: int, channel_id: int | None) -> Message:
    """Without a channel, all of them."""
    named = rooms.of_server(call.db, server_id)
    if channel_id and channel_id not in named:
        raise Refusal("That channel is no study room. `/server rooms` shows those that are.")
    for room in [channel_id] if channel_id else named:
        rooms.remove(call.db, server_id, room)
    return show_rooms(call, server_id)
