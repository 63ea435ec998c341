"""One use of a command, button, menu or form, from its event to its answer."""

from __future__ import annotations

import asyncio
import secrets
import time
from typing import TYPE_CHECKING

from playground.standin import payloads
from playground.standin.errors import Json
from playground.standin.gateway import Connection, Intent
from playground.standin.model import Attachment, Message, Origin, User

if TYPE_CHECKING:
    from playground.standin.places import Channel

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5


class Interaction:
    def __init__(
        self, kind: int, user: User, channel: Channel, data: Json, name: str, source: Message | None = None
    ) -> None:
        self.world = channel.world
        self.id = self.world.ids.next()
        self.token = secrets.token_urlsafe(32)
        self.kind = kind
        self.user = user
        self.channel = channel
        self.name = name
        self.source = source
        command, target = name if kind == COMMAND else None, int(data.get("target_id", 0)) or None
        self.origin = Origin(self.id, user, command, source.id if source else None, target)
        self.began = time.monotonic()
        self.acknowledged = False
        self.missed = False
        self.redelivered = False
        # What `@original` means: the reply, or after an update the message that was pressed.
        self.original: Message | None = None
        self.message: Message | None = None
        self.answers: list[Json] = []
        self.choices: list[Json] = []
        self.focused_type = 0
        self.uploads: list[Attachment] = []  # Held so that the bot can still fetch them.
        self._data = data
        self._reported = False
        self._settled = asyncio.Event()
        self._decided = asyncio.Event()
        self._event = self._describe()
        self.world.remember(self)
        reached = self._dispatch()
        loop = asyncio.get_running_loop()
        self._deadline = loop.call_later(self.world.response_deadline, self._miss, reached)

    async def answered(self, timeout: float = 20) -> Message:  # noqa: ASYNC109
        await self.settled(timeout)
        assert self.message, "An autocomplete is answered with choices, not with a message."
        return self.message

    async def settled(self, timeout: float = 20) -> None:  # noqa: ASYNC109
        try:
            await asyncio.wait_for(self._settled.wait(), timeout)
        except TimeoutError:
            raise TimeoutError(f"No answer to {self.name!r} within {timeout} s") from None
        if self.missed:
            raise TimeoutError(f"The application did not respond to {self.name!r}")

    async def acknowledged_in_time(self) -> bool:
        await self._decided.wait()
        return self.acknowledged

    async def redeliver(self) -> None:
        self.redelivered = True
        self._dispatch()

    def acknowledge(self) -> None:
        self.acknowledged = True
        self._deadline.cancel()
        self._decided.set()
        self.world.tell_watchers("acknowledged", self)

    def show(self, message: Message) -> None:
        """Notes what the person now sees. A follow-up is the answer only where nothing came before it."""
        self.message = self.message or message
        if not message.loading:
            if message.shown() not in self.answers[-1:]:
                self.answers.append(message.shown())
            self._settled.set()

    def suggest(self, choices: list[Json]) -> None:
        self.choices = choices
        self._settled.set()

    def report_late(self) -> None:
        if not self._reported:
            self._reported = True
            deadline = self.world.response_deadline
            self.world.violations.append(f"{self.name!r} was not acknowledged within {deadline:g} s")

    def _miss(self, reached: list[Connection]) -> None:
        self.missed = True
        self._decided.set()
        self._settled.set()
        # A bot that was down, or was killed meanwhile, has broken no rule.
        if self.world.gateway.connections.intersection(reached):
            self.report_late()

    def _dispatch(self) -> list[Connection]:
        server_id = self.channel.server.id if self.channel.server else None
        return self.world.gateway.dispatch("INTERACTION_CREATE", self._event, Intent.none, server_id)

    def _describe(self) -> Json:
        channel, server = self.channel, self.channel.server
        event: Json = {
            "id": str(self.id),
            "application_id": str(self.world.application_id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": self._data,
            "channel_id": str(channel.id),
            "channel": payloads.channel(channel),
            "app_permissions": str(channel.permissions_of(self.world.bot).value),
            "attachment_size_limit": self.world.stated_file_limit,
            "locale": "en-US",
            "entitlements": [],
            "context": 0 if server else 1,
            "authorizing_integration_owners": {"0": str(server.id if server else 0)},
        }
        if self.source:
            event["message"] = payloads.message(self.source)
        if not server:
            return event | {"user": payloads.user(self.user)}
        granted = str(channel.permissions_of(self.user).value)
        return event | {
            "guild_id": str(server.id),
            "guild_locale": "en-US",
            "guild": {"id": str(server.id), "locale": "en-US", "features": []},
            "member": payloads.member(server, self.user) | {"permissions": granted},
        }
