"""Everything that this Discord knows, and the events that follow when a message changes."""

import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from weakref import WeakValueDictionary

from playground.standin import payloads
from playground.standin.errors import Json
from playground.standin.gateway import PRIVILEGED, Gateway, Intent
from playground.standin.ids import Snowflakes
from playground.standin.interaction import Interaction
from playground.standin.limits.messages import FILE_BYTES
from playground.standin.model import Attachment, Message, Upload, User
from playground.standin.person import Person
from playground.standin.places import Channel, Server

Watcher = Callable[[str, Any], None]


class World:
    def __init__(self, bot_name: str) -> None:
        self.base_url = ""
        self.token = f"standin.{secrets.token_urlsafe(24)}"
        self.privileged_intents = True
        self.members_intent = True  # False leaves the other privileged intents switched on.
        self.verified = False
        self.logins_left = 1000
        self.identifies = 0
        self.shards = 1  # what Discord recommends; each connection names its own count
        self.identify_interval = 0.0  # Discord's is 5 s, for all processes of a bot together
        self.stated_file_limit = FILE_BYTES  # what interactions tell the bot that it may attach
        self.nonce_window = 180.0
        self.response_deadline = 3.0
        self.token_life = 15 * 60.0
        self.violations: list[str] = []
        self.watchers: list[Watcher] = []

        self.ids = Snowflakes()
        self.gateway = Gateway(self)
        self.servers: dict[int, Server] = {}
        self.channels: dict[int, Channel] = {}
        self.people: dict[int, Person] = {}
        self.commands: list[Json] = []
        self.interactions: OrderedDict[str, Interaction] = OrderedDict()
        self.nonces: OrderedDict[str, tuple[float, Message]] = OrderedDict()
        # A file can be fetched for as long as a message or an interaction holds it.
        self.attachments: WeakValueDictionary[int, Attachment] = WeakValueDictionary()

        self.application_id = self.ids.named("application")
        self.bot = User(self.application_id, bot_name, bot=True)
        self.owner = self.add_person("Owner")

    @property
    def api_url(self) -> str:
        return f"{self.base_url}/api/v10"

    @property
    def gateway_url(self) -> str:
        return f"{self.base_url.replace('http', 'ws', 1)}/gateway"

    @property
    def granted_intents(self) -> Intent:
        """The privileged intents that are switched on in the developer portal."""
        if not self.privileged_intents:
            return Intent.none
        return PRIVILEGED if self.members_intent else PRIVILEGED & ~Intent.members

    def add_server(self, name: str, owner: Person | None = None, shard: tuple[int, int] = (0, 1)) -> Server:
        """`shard` is (index, count): the server gets an id that falls on it."""
        server = Server(self, name, owner or self.owner, shard)
        self.servers[server.id] = server
        joined = payloads.server_on_gateway(server)
        del joined["unavailable"]  # Its absence is what tells a new server from one that came back.
        self.gateway.dispatch("GUILD_CREATE", joined, Intent.guilds, server.id)
        return server

    def remove_server(self, server: Server) -> None:
        """The bot is thrown out."""
        self.gateway.dispatch("GUILD_DELETE", {"id": str(server.id)}, Intent.guilds, server.id)
        del server.members[self.bot.id], self.servers[server.id]

    def add_person(self, name: str, server: Server | None = None, username: str = "") -> Person:
        person = Person(self, name, username)
        self.people[person.id] = person
        if server:
            server.add_member(person)
        return person

    def user(self, user_id: int) -> User | None:
        return self.bot if user_id == self.bot.id else self.people.get(user_id)

    def attach(self, upload: Upload, description: str | None = None) -> Attachment:
        attachment = Attachment(self.ids.next(), upload.name, upload.data, description)
        self.attachments[attachment.id] = attachment
        return attachment

    def remember(self, interaction: Interaction) -> None:
        # Kept past the token's life, so that a late edit is told "expired" rather than "unknown".
        forget_before = time.monotonic() - max(2 * self.token_life, 60)
        while self.interactions and next(iter(self.interactions.values())).began < forget_before:
            self.interactions.popitem(last=False)
        self.interactions[interaction.token] = interaction

    def post(self, message: Message, nonce: str | int | None = None) -> None:
        channel = message.channel
        if channel.archived and not message.ephemeral:
            channel.change_thread(archived=False, locked=channel.locked)
        if not message.ephemeral:
            in_roles = (user for role in message.pinged_roles for user in role.members)
            channel.admit(*message.pinged, *in_roles, *([] if message.origin else [message.author]))
        channel.log[message.id] = message
        self._announce("MESSAGE_CREATE", message, {} if nonce is None else {"nonce": nonce})

    def edited(self, message: Message, *, counts: bool = True) -> None:
        if counts:
            message.edits += 1
            message.edited_at = datetime.now(UTC).isoformat()
        self._announce("MESSAGE_UPDATE", message, {})

    def delete(self, message: Message) -> None:
        del message.channel.log[message.id]
        self._announce("MESSAGE_DELETE", message, {})

    def content_is_privileged(self, message: Message) -> bool:
        return bool(message.channel.server) and self.bot not in (message.author, *message.pinged)

    def tell_watchers(self, kind: str, subject: object) -> None:
        for watcher in self.watchers:
            watcher(kind, subject)

    def _announce(self, event: str, message: Message, extra: Json) -> None:
        channel, server = message.channel, message.channel.server
        channel.wake_waiters()
        self.tell_watchers("deleted" if event == "MESSAGE_DELETE" else "message", message)
        if message.ephemeral or not channel.permissions_of(self.bot):
            return
        if server:
            extra = extra | {"guild_id": str(server.id)}
        withheld = None
        if event == "MESSAGE_DELETE":
            data = extra | {"id": str(message.id), "channel_id": str(channel.id)}
        else:
            if server and not message.author.webhook:
                extra["member"] = payloads.member(server, message.author)
            data = payloads.message(message) | extra
            if self.content_is_privileged(message):
                withheld = payloads.message(message, with_content=False) | extra
        intent = Intent.guild_messages if server else Intent.dm_messages
        self.gateway.dispatch(event, data, intent, server.id if server else None, withheld)
