"""A person at a Discord client."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from playground.standin import commands, mentions, payloads
from playground.standin.entries import Entries, as_list
from playground.standin.errors import ClientRefusal, Json
from playground.standin.interaction import AUTOCOMPLETE, COMMAND, COMPONENT, MODAL_SUBMIT, Interaction
from playground.standin.limits.messages import CONTENT, FILE_BYTES
from playground.standin.model import BUTTON, MENUS, Message, Modal, Upload, User, walk
from playground.standin.permissions import Permission
from playground.standin.places import DM, Channel
from playground.standin.voice import VoiceState

if TYPE_CHECKING:
    from playground.standin.world import World


class Person(User):
    """The `begin…` methods return the interaction at once; their namesakes wait for its answer."""

    def __init__(self, world: World, name: str, username: str = "") -> None:
        super().__init__(world.ids.named("person", name), name, username=username)
        self.world = world
        self.dms_open = True
        self.dm = Channel(world, world.ids.named("dm", self.id), DM, name, recipient=self)

    async def command(
        self,
        name: str,
        /,
        *,
        where: Channel | None = None,
        timeout: float = 20,  # noqa: ASYNC109
        **options: Any,
    ) -> Message:
        return await self.begin_command(name, where, options).answered(timeout)

    async def begin(self, name: str, /, *, where: Channel | None = None, **options: Any) -> Interaction:
        return self.begin_command(name, where, options)

    async def use_menu(self, name: str, message: Message, timeout: float = 20) -> Message:  # noqa: ASYNC109
        return await self.begin_menu(name, message).answered(timeout)

    async def press(self, message: Message, button: str, timeout: float = 20) -> Message:  # noqa: ASYNC109
        return await self.begin_press(message, button).answered(timeout)

    async def choose(self, message: Message, values: Any, menu: str | None = None) -> Message:
        return await self.begin_choose(message, values, menu).answered()

    async def submit(self, modal: Message, /, **fields: Any) -> Message:
        return await self.begin_submit(modal, fields).answered()

    async def autocomplete(
        self, name: str, option: str, typed: str, /, *, where: Channel | None = None, **others: Any
    ) -> list[Any]:
        interaction = self.begin_autocomplete(name, option, typed, where, others)
        await interaction.settled()
        return [choice["value"] for choice in interaction.choices]

    async def say(self, text: str, where: Channel | None = None, files: tuple[Upload, ...] = ()) -> Message:
        channel = self._enter(where)
        if not (text.strip() or files) or len(text) > CONTENT:
            raise ClientRefusal(f"A message takes 1 to {CONTENT:,} characters.")
        if any(len(file.data) > FILE_BYTES for file in files):
            raise ClientRefusal("A file may be 10 MiB at most.")
        if channel.locked:
            raise ClientRefusal("This thread is locked.")
        message = Message(self.world.ids.next(), channel, self, text)
        mentions.resolve(message)
        message.attachments = [self.world.attach(file) for file in files]
        self.world.post(message)
        return message

    async def edit(self, message: Message, text: str) -> None:
        if message.author is not self:
            raise ClientRefusal("Only its author can edit a message.")
        if not text.strip() or len(text) > CONTENT:
            raise ClientRefusal(f"A message takes 1 to {CONTENT:,} characters.")
        if message.channel.archived:
            raise ClientRefusal("Messages in an archived thread cannot be edited.")
        message.content = text
        mentions.resolve(message)
        self.world.edited(message)

    async def delete(self, message: Message) -> None:
        self._require_sight(message)
        moderates = Permission.manage_messages in message.channel.permissions_of(self)
        if message.author is not self and not moderates:
            raise ClientRefusal("Only its author or a moderator can delete a message.")
        self.world.delete(message)

    @property
    def voice(self) -> VoiceState | None:
        return next((each.voice[self] for each in self.world.servers.values() if self in each.voice), None)

    async def join_voice(self, channel: Channel) -> None:
        """Within a server this is a move. A call in another server is left first."""
        if not self._enter(channel).is_voice or not channel.server:
            raise ClientRefusal(f"{channel.name} is not a voice channel.")
        if self.voice and self.voice.server is not channel.server:
            self.voice.end()
        state = self.voice or VoiceState(self, channel.server, None)
        if state.channel is not channel:
            state.channel = channel
            state.announce()

    async def leave_voice(self) -> None:
        self._call().end()

    async def deafen(self, deaf: bool = True) -> None:
        state = self._call()
        state.deaf = deaf
        state.announce()

    def begin_command(self, name: str, where: Channel | None, options: dict[str, Any]) -> Interaction:
        """Takes the options as a dict, which also suits one that is itself called `where` or `timeout`."""
        channel = self._enter(where)
        command = commands.find(name, self, channel)
        entries = Entries(self, channel)
        given = _options(command, entries, options)
        for option in command.options.values():
            if option.get("required") and option["name"] not in options:
                raise ClientRefusal(f"/{command.name} needs the option {option['name']!r}.")
        data = entries.completed(command.data(given))
        interaction = Interaction(COMMAND, self, channel, data, command.name)
        interaction.uploads = entries.attachments
        return interaction

    def begin_menu(self, name: str, message: Message) -> Interaction:
        """The bot is given the message whole, whatever its intents."""
        self._require_sight(message)
        menu = commands.find_menu(name, self, message.channel)
        data = {key: menu[key] for key in ("id", "name", "type")} | {"target_id": str(message.id)}
        data["resolved"] = {"messages": {str(message.id): payloads.message(message)}}
        return Interaction(COMMAND, self, message.channel, data, name)

    def begin_autocomplete(
        self, name: str, option: str, typed: str, where: Channel | None, others: dict[str, Any]
    ) -> Interaction:
        channel = self._enter(where)
        command = commands.find(name, self, channel)
        if not command.option(option).get("autocomplete"):
            raise ClientRefusal(f"{option} of /{command.name} has no autocomplete.")
        focused = {"name": option, "type": command.option(option)["type"], "value": typed, "focused": True}
        data = command.data([*_options(command, Entries(self, channel), others), focused])
        interaction = Interaction(AUTOCOMPLETE, self, channel, data, command.name)
        interaction.focused_type = focused["type"]
        return interaction

    def begin_press(self, message: Message, button: str) -> Interaction:
        found = self._component(message, (BUTTON,), button)
        data = {"component_type": BUTTON, "custom_id": found["custom_id"], "id": found["id"]}
        return Interaction(COMPONENT, self, message.channel, data, found.get("label") or button, message)

    def begin_choose(self, message: Message, values: Any, menu: str | None = None) -> Interaction:
        found = self._component(message, MENUS, menu)
        entries = Entries(self, message.channel)
        data = {"component_type": found["type"], "custom_id": found["custom_id"], "id": found["id"]}
        data = entries.completed(data | {"values": entries.menu(found, as_list(values))})
        return Interaction(COMPONENT, self, message.channel, data, found["custom_id"], message)

    def begin_submit(self, modal: Message, fields: dict[str, Any]) -> Interaction:
        if not isinstance(modal, Modal) or not modal.origin or modal.origin.user is not self:
            raise ClientRefusal(f"{modal!r} is not a form that {self.name} has open.")
        entries = Entries(self, modal.channel)
        data = {"custom_id": modal.custom_id, "components": entries.form(modal.components, fields)}
        data = entries.completed(data)
        return Interaction(MODAL_SUBMIT, self, modal.channel, data, modal.title, modal.opened_from)

    def sees(self, message: Message) -> bool:
        for_another = message.ephemeral and message.origin and message.origin.user is not self
        return bool(message.channel.permissions_of(self)) and not for_another

    def _enter(self, where: Channel | None) -> Channel:
        channel = where or self.dm
        if channel.id not in self.world.channels or not channel.permissions_of(self):
            raise ClientRefusal(f"{self.name} cannot see {channel.name}.")
        return channel

    def _call(self) -> VoiceState:
        if not (state := self.voice):
            raise ClientRefusal(f"{self.name} is in no voice channel.")
        return state

    def _require_sight(self, message: Message) -> None:
        if message.id not in self._enter(message.channel).log or not self.sees(message):
            raise ClientRefusal(f"{self.name} cannot see that message.")

    def _component(self, message: Message, types: tuple[int, ...], name: str | None) -> Json:
        self._require_sight(message)
        for part in walk(message.components):
            names = (None, part.get("custom_id"), part.get("label"), part.get("placeholder"))
            if part["type"] in types and name in names:
                if part.get("disabled") or "custom_id" not in part:
                    raise ClientRefusal(f"{name!r} is disabled, or is only a link.")
                return part
        raise ClientRefusal(f"The message has no {name or 'menu'!r}; its buttons are {message.buttons}.")


def _options(command: commands.Command, entries: Entries, values: dict[str, Any]) -> list[Json]:
    given = [(command.option(name), value) for name, value in values.items()]
    return [
        {"name": option["name"], "type": option["type"], "value": entries.option(option, value)}
        for option, value in given
    ]
