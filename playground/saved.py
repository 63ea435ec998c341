"""What the playground keeps between runs: its clock, its chat and its keys."""

import json
import secrets
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from playground.standin.errors import Json
from playground.standin.model import Attachment, Channel, ChannelMessage, DiscordState, InteractionMetadata

_MAX_SAVED_MESSAGES = 300  # for each channel
_MESSAGE_FIELDS = ("id", "content", "embeds", "components", "flags", "reply_to", "edits", "edited_at")


@dataclass
class Notes:
    """The playground's own state. Ids are strings, as JSON keys must be."""

    secret: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    offset: float = 0.0
    zone: str | None = None
    tour_step: int = 0
    campaigns: int = 0
    started: list[str] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)
    # The made-up hours that were simulated for each person, as start and end in epoch seconds.
    lived: dict[str, list[list[float]]] = field(default_factory=dict)
    # When each message was sent by the bot's clock; its id only tells the real time.
    sent_at: dict[str, float] = field(default_factory=dict)


class Saved:
    """Keeps the chat and the `Notes` in playground.json between runs."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "playground.json"
        self._attachments = folder / "attachments"

    def load(self, discord: DiscordState) -> Notes:
        if not self._file.exists():
            return Notes()
        try:
            data = json.loads(self._file.read_text(encoding="utf-8"))
            discord.commands = data["commands"]
            for thread in data["threads"]:
                _restore_thread(discord, thread)
            for message in data["messages"]:
                self._restore_message(discord, message)
            return Notes(**data["notes"])
        except (ValueError, KeyError, TypeError):
            backup = self._file.replace(self._file.with_suffix(".unreadable"))
            print(f"The saved chat could not be read; it is now {backup}.", file=sys.stderr)
            return Notes()

    def save(self, discord: DiscordState, saved: Notes) -> None:
        channels = discord.channels.values()
        messages = [
            each for channel in channels for each in list(channel.log.values())[-_MAX_SAVED_MESSAGES:]
        ]
        files = {str(file.id): file.data for message in messages for file in message.attachments}
        self._attachments.mkdir(parents=True, exist_ok=True)
        on_disk = {path.name for path in self._attachments.iterdir() if path.name.isdecimal()}
        for name in files.keys() - on_disk:
            (self._attachments / name).write_bytes(files[name])
        sent_at = {str(each.id): saved.sent_at.get(str(each.id), 0) for each in messages}
        data = {
            "notes": asdict(saved) | {"sent_at": sent_at},
            "commands": discord.commands,
            "threads": [_dump_thread(channel) for channel in channels if channel.parent],
            "messages": [_dump_message(message) for message in messages],
        }
        temp = self._file.with_suffix(".new")
        temp.touch(mode=0o600)
        temp.write_text(json.dumps(data), encoding="utf-8")
        temp.replace(self._file)
        for name in on_disk - files.keys():
            (self._attachments / name).unlink()

    def _restore_message(self, discord: DiscordState, data: Json) -> None:
        channel, author = discord.channels[data["channel"]], discord.user(data["author"]) or discord.bot
        message = ChannelMessage(
            channel=channel, author=author, **{name: data[name] for name in _MESSAGE_FIELDS}
        )
        message.pinged = [user for user in map(discord.user, data["pinged"]) if user]
        roles = channel.guild.roles if channel.guild else []
        message.pinged_roles = [role for role in roles if role.id in data["pinged"]]
        if origin := data["origin"]:
            message.origin = InteractionMetadata(**origin | {"user": discord.users[origin["user"]]})
        for file in data["attachments"]:
            if (path := self._attachments / str(file["id"])).exists():
                message.attachments.append(Attachment(**file, data=path.read_bytes()))
                discord.attachments[file["id"]] = message.attachments[-1]
        channel.log[message.id] = message


def _dump_message(message: ChannelMessage) -> Json:
    origin = message.origin
    return {name: getattr(message, name) for name in _MESSAGE_FIELDS} | {
        "channel": message.channel.id,
        "author": message.author.id,
        "pinged": [user.id for user in message.pinged] + [role.id for role in message.pinged_roles],
        "origin": vars(origin) | {"user": origin.user.id} if origin else None,
        "attachments": [
            {"id": file.id, "filename": file.filename, "description": file.description}
            for file in message.attachments
        ],
    }


def _dump_thread(thread: Channel) -> Json:
    assert thread.parent
    fields = {name: getattr(thread, name) for name in ("id", "type", "name", "archived", "locked")}
    return {"plain": fields, "parent": thread.parent.id, "members": [user.id for user in thread.members]}


def _restore_thread(discord: DiscordState, data: Json) -> None:
    parent = discord.channels[data["parent"]]
    thread = Channel(discord, guild=parent.guild, parent=parent, **data["plain"])
    thread.members = {user for user in map(discord.user, data["members"]) if user}
