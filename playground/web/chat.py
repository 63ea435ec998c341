"""What a person does in the chat, from the page's JSON to the stand-in's `Person`."""

import base64
from dataclasses import dataclass, field
from typing import Any

from playground.stage import Stage
from playground.standin import commands, entries
from playground.standin.errors import ClientRefusal, Json
from playground.standin.interaction import Interaction
from playground.standin.model import MENUS, STRING_MENU, Message, Modal, Upload, walk
from playground.standin.person import Person
from playground.standin.places import Channel


@dataclass
class Chat:
    stage: Stage
    person: Person
    # Only the latest few: a form that is closed in the page is never heard of again.
    _forms: list[Modal] = field(default_factory=list)

    async def say(self, channel: str, text: str, files: list[Json]) -> Json:
        await self.person.say(text, self._channel(channel), tuple(map(_upload, files)))
        return {}

    async def command(self, channel: str, name: str, options: Json) -> Json:
        where = self._channel(channel)
        return await self._outcome(
            self.person.begin_command(name, where, self._options(name, where, options))
        )

    async def autocomplete(self, channel: str, name: str, option: str, typed: str, options: Json) -> Json:
        where = self._channel(channel)
        interaction = self.person.begin_autocomplete(
            name, option, typed, where, self._options(name, where, options)
        )
        return await self._outcome(interaction) | {"choices": interaction.choices}

    async def press(self, channel: str, message: str, custom_id: str) -> Json:
        return await self._outcome(self.person.begin_press(self._message(channel, message), custom_id))

    async def choose(self, channel: str, message: str, custom_id: str, values: list[str]) -> Json:
        source = self._message(channel, message)
        chosen = self._entered(source, custom_id, values)
        return await self._outcome(self.person.begin_choose(source, chosen, custom_id))

    async def submit(self, form: str, fields: Json) -> Json:
        modal = next((each for each in self._forms if str(each.id) == form), None)
        if not modal:
            raise ClientRefusal("This form has expired. Open it again.")
        filled = {name: self._entered(modal, name, value) for name, value in fields.items()}
        return await self._outcome(self.person.begin_submit(modal, filled))

    async def use_menu(self, channel: str, name: str, message: str) -> Json:
        return await self._outcome(self.person.begin_menu(name, self._message(channel, message)))

    async def edit(self, channel: str, message: str, text: str) -> Json:
        await self.person.edit(self._message(channel, message), text)
        return {}

    async def delete(self, channel: str, message: str) -> Json:
        await self.person.delete(self._message(channel, message))
        return {}

    async def join_voice(self, channel: str) -> Json:
        await self.person.join_voice(self._channel(channel))
        return {}

    async def deafen(self, deaf: bool) -> Json:
        await self.person.deafen(deaf)
        return {}

    async def leave_voice(self) -> Json:
        await self.person.leave_voice()
        return {}

    async def dismiss(self, channel: str, message: str) -> Json:
        found = self._message(channel, message)
        if not found.ephemeral:
            raise ClientRefusal("Only a message that you alone can see can be dismissed.")
        self.stage.discord.delete(found)
        return {}

    async def _outcome(self, interaction: Interaction) -> Json:
        if not await interaction.acknowledged_in_time():
            return {"missed": True}
        if not isinstance(modal := interaction.message, Modal):
            return {}
        self._forms = [*self._forms[-9:], modal]
        return {"form": {"id": str(modal.id), "title": modal.title, "components": modal.components}}

    def _channel(self, channel_id: str) -> Channel:
        if not (channel := self.stage.discord.channels.get(int(channel_id))):
            raise ClientRefusal("That channel is gone.")
        return channel

    def _message(self, channel_id: str, message_id: str) -> Message:
        message = self._channel(channel_id).log.get(int(message_id))
        if not message or not self.person.sees(message):
            raise ClientRefusal("That message is gone.")
        return message

    def _options(self, name: str, where: Channel, typed: Json) -> Json:
        command = commands.find(name, self.person, where)
        return {option: self._value(command.option(option)["type"], value) for option, value in typed.items()}

    def _entered(self, message: Message, custom_id: str, value: Any) -> Any:
        for part in walk(message.components):
            if part.get("custom_id") == custom_id and part["type"] in MENUS and part["type"] != STRING_MENU:
                return [self._value(entries.MENU_HOLDS[part["type"]], each) for each in value]
        return value

    def _value(self, kind: int, typed: Any) -> Any:
        """What cannot be read is passed on as it is, for the stand-in to refuse in its own words."""
        discord = self.stage.discord
        try:
            if kind == entries.ATTACHMENT:
                return _upload(typed)
            if kind in (entries.INTEGER, entries.NUMBER):
                return int(str(typed)) if kind == entries.INTEGER else float(typed)
            if kind in (entries.USER, entries.CHANNEL, entries.ROLE, entries.MENTIONABLE):
                roles = {role.id: role for role in self.stage.server.roles}
                return (
                    discord.user(int(typed))
                    or discord.channels.get(int(typed))
                    or roles.get(int(typed), typed)
                )
        except (ValueError, TypeError):
            pass
        return typed


def _upload(file: Json) -> Upload:
    return Upload(str(file["name"]), base64.b64decode(file["data"]))
