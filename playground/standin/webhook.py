"""A channel's incoming webhook, through which another program posts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from playground.standin.errors import ApiError, Json
from playground.standin.limits import messages as limits
from playground.standin.model import Message, User

if TYPE_CHECKING:
    from playground.standin.places import Channel


class Webhook(User):
    """It is the author of its messages, under its own id, and no member of the server."""

    def __init__(self, channel: Channel, name: str) -> None:
        super().__init__(channel.world.ids.named("webhook", channel.id, name), name, bot=True, webhook=True)
        self.channel = channel

    async def post(self, content: str = "", embeds: Iterable[Json] = ()) -> Message:
        """Raises the `ApiError` that Discord would give the sender."""
        world = self.channel.world
        message = Message(world.ids.next(), self.channel, self, content.strip(), list(embeds))
        if self.channel.id not in world.channels:
            raise ApiError(10015)
        limits.check({"content": content, "embeds": message.embeds}, {})
        if not (message.content or message.embeds):
            raise ApiError(50006)
        world.post(message)
        return message
