"""Servers, roles, channels and threads, and who may do what in them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from playground.standin import payloads, permissions
from playground.standin.gateway import Intent
from playground.standin.model import Message, User
from playground.standin.permissions import Permission
from playground.standin.voice import VoiceState
from playground.standin.webhook import Webhook

if TYPE_CHECKING:
    from playground.standin.world import World

TEXT, DM, VOICE, PUBLIC_THREAD, PRIVATE_THREAD = 0, 1, 2, 11, 12


@dataclass(eq=False)
class Role:
    id: int
    name: str
    permissions: Permission
    members: set[User] = field(default_factory=set)
    mentionable: bool = False

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>"


class Server:
    def __init__(self, world: World, name: str, owner: User, shard: tuple[int, int]) -> None:
        self.world = world
        self.id = world.ids.named("server", name, shard=shard)
        self.name = name
        self.owner = owner
        self.members: dict[int, User] = {owner.id: owner, world.bot.id: world.bot}
        self.roles = [Role(self.id, "@everyone", permissions.EVERYONE)]
        self.channels: list[Channel] = []
        self.nicks: dict[User, str] = {}
        self.voice: dict[User, VoiceState] = {}
        self.afk_channel: Channel | None = None
        # A server's settings can open a command to members who lack its default permissions.
        self.commands_open_to_all = False
        self.channel = self.add_channel("general")

    @property
    def threads(self) -> list[Channel]:
        return [channel for channel in self.channels if channel.parent]

    def add_channel(self, name: str, only_for: Role | None = None) -> Channel:
        """A channel that is only for a role is hidden from everyone else but the bot."""
        channel = Channel(self.world, self.world.ids.named("channel", self.id, name), TEXT, name, self)
        if only_for:
            channel.only_for, channel.allowed = only_for, Permission.view_channel
        channel.announce("CREATE")
        return channel

    def add_voice_channel(self, name: str, *, afk: bool = False) -> Channel:
        channel = Channel(self.world, self.world.ids.named("voice", self.id, name), VOICE, name, self)
        channel.announce("CREATE")
        if afk:
            self.afk_channel = channel
            self.world.gateway.dispatch("GUILD_UPDATE", payloads.server(self), Intent.guilds, self.id)
        return channel

    def add_role(
        self, name: str, *granted: str, members: tuple[User, ...] = (), mentionable: bool = False
    ) -> Role:
        role = Role(self.world.ids.named("role", self.id, name), name, permissions.named(*granted))
        role.members.update(members)
        role.mentionable = mentionable
        self.roles.append(role)
        event = {"guild_id": str(self.id), "role": payloads.role(role)}
        self.world.gateway.dispatch("GUILD_ROLE_CREATE", event, Intent.guilds, self.id)
        return role

    def give_role(self, role: Role, user: User) -> None:
        """A bot hears of its own roles whatever its intents."""
        role.members.add(user)
        event = payloads.member(self, user) | {"guild_id": str(self.id)}
        intent = Intent.none if user is self.world.bot else Intent.members
        self.world.gateway.dispatch("GUILD_MEMBER_UPDATE", event, intent, self.id)

    def add_member(self, user: User) -> None:
        self.members[user.id] = user
        event = payloads.member(self, user) | {"guild_id": str(self.id)}
        self.world.gateway.dispatch("GUILD_MEMBER_ADD", event, Intent.members, self.id)

    def remove_member(self, user: User) -> None:
        if user in self.voice:
            self.voice[user].end()
        for members in [role.members for role in self.roles] + [thread.members for thread in self.threads]:
            members.discard(user)
        del self.members[user.id]
        event = {"guild_id": str(self.id), "user": payloads.user(user)}
        self.world.gateway.dispatch("GUILD_MEMBER_REMOVE", event, Intent.members, self.id)

    def search(self, beginning: str) -> list[User]:
        """The members whose username, display name or nickname begins so, in any case."""
        return [
            user
            for user in self.members.values()
            if any(
                name.casefold().startswith(beginning.casefold())
                for name in (user.username, user.name, self.nicks.get(user, user.name))
            )
        ]

    def permissions_of(self, user: User) -> Permission:
        if user.id not in self.members:
            return permissions.NONE
        granted = self.roles[0].permissions
        for role in self.roles:
            if user in role.members:
                granted |= role.permissions
        return permissions.ALL if user is self.owner or Permission.administrator in granted else granted


@dataclass(eq=False, repr=False)
class Channel:
    """A text or voice channel, a thread (it has a parent) or a DM (it has a recipient)."""

    world: World
    id: int
    type: int
    name: str
    server: Server | None = None
    parent: Channel | None = None
    recipient: User | None = None
    archived: bool = False
    locked: bool = False
    archive_changed_at: str | None = None
    only_for: Role | None = None
    webhooks: list[Webhook] = field(default_factory=list)
    members: set[User] = field(default_factory=set)
    # Every message by id, oldest first, with the ephemeral ones and the replies to interactions.
    log: dict[int, Message] = field(default_factory=dict)
    allowed: Permission = permissions.NONE
    denied: Permission = permissions.NONE
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        self.world.channels[self.id] = self
        if self.server:
            self.server.channels.append(self)

    def __repr__(self) -> str:
        return f"<Channel {self.name}>"

    @property
    def mention(self) -> str:
        return f"<#{self.id}>"

    @property
    def is_voice(self) -> bool:
        return self.type == VOICE

    @property
    def messages(self) -> list[Message]:
        return [message for message in self.log.values() if not message.origin]

    async def wait_for(self, wanted: Callable[[Message], object], timeout: float = 20) -> Message:  # noqa: ASYNC109
        """The first of `messages` that fits, whether it is there already, arrives or is edited to fit."""
        try:
            async with asyncio.timeout(timeout):
                while not (found := next(filter(wanted, self.messages), None)):
                    await self._changed.wait()
        except TimeoutError:
            raise TimeoutError(f"No such message in {self.name}; the last: {self.messages[-5:]}") from None
        return found

    def wake_waiters(self) -> None:
        self._changed.set()
        self._changed.clear()

    def deny(self, *names: str) -> None:
        """Takes permissions from the bot, here and in this channel's threads."""
        self.denied |= permissions.named(*names)
        self.allowed &= ~self.denied
        self.announce("UPDATE")

    def allow(self, *names: str) -> None:
        self.allowed |= permissions.named(*names)
        self.denied &= ~self.allowed
        self.announce("UPDATE")

    def add_thread(self, name: str, *members: User, private: bool = True) -> Channel:
        kind = PRIVATE_THREAD if private else PUBLIC_THREAD
        thread = Channel(self.world, self.world.ids.next(), kind, name, self.server, self)
        thread.members.update(members)
        thread.announce("CREATE")
        return thread

    def add_webhook(self, name: str) -> Webhook:
        self.webhooks.append(Webhook(self, name))
        return self.webhooks[-1]

    def admit(self, *users: User) -> None:
        """Adds to a thread those who can see its channel."""
        parent = self.parent
        if parent and (new := {user for user in users if parent.permissions_of(user)} - self.members):
            self.members |= new
            self.world.tell_watchers("channel", self)

    def archive(self, *, locked: bool = False) -> None:
        self.change_thread(archived=True, locked=locked)

    def change_thread(self, *, archived: bool, locked: bool) -> None:
        if archived != self.archived:
            self.archive_changed_at = datetime.now(UTC).isoformat()
        self.archived, self.locked = archived, locked
        self.announce("UPDATE")

    def delete(self) -> None:
        if self.server:
            for thread in self.server.threads:
                if thread.parent is self:
                    thread.delete()
            for state in list(self.server.voice.values()):
                if state.channel is self:
                    state.end()
            self.server.channels.remove(self)
        del self.world.channels[self.id]
        self.announce("DELETE")

    def permissions_of(self, user: User) -> Permission:
        if not self.server:
            return permissions.IN_DMS if user.bot or user is self.recipient else permissions.NONE
        granted = self.parent.permissions_of(user) if self.parent else self.server.permissions_of(user)
        if self.only_for and user not in self.only_for.members and Permission.administrator not in granted:
            granted &= ~Permission.view_channel
        if user.bot:
            granted = granted & ~self.denied | self.allowed
        shut_out = self.type == PRIVATE_THREAD and user not in self.members
        if Permission.view_channel not in granted or (shut_out and Permission.manage_threads not in granted):
            return permissions.NONE
        return granted

    def announce(self, change: str) -> None:
        if self.server and (not self.parent or self.permissions_of(self.world.bot)):
            name = f"{'THREAD' if self.parent else 'CHANNEL'}_{change}"
            event = payloads.channel(self)
            if name == "THREAD_CREATE":
                event["newly_created"] = True
            elif name == "THREAD_DELETE":
                event = {key: event[key] for key in ("id", "guild_id", "parent_id", "type")}
            self.world.gateway.dispatch(name, event, Intent.guilds, self.server.id)
        self.world.tell_watchers("channel", self)
