"""What the playground keeps between runs: its clock, its chat and its keys."""

import json
import secrets
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from playground.standin.errors import Json
from playground.standin.model import Attachment, Message, Origin
from playground.standin.places import Channel
from playground.standin.world import World

_MESSAGES_A_CHANNEL = 300
_PLAIN = ("id", "content", "embeds", "components", "flags", "reply_to", "edits", "edited_at")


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
    # The made-up hours that each person has lived, from and to in epoch seconds.
    lived: dict[str, list[list[float]]] = field(default_factory=dict)
    # When each message was sent by the bot's clock; its id only tells the real time.
    sent_at: dict[str, float] = field(default_factory=dict)


class Saved:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "playground.json"
        self._attachments = folder / "attachments"

    def load(self, world: World) -> Notes:
        if not self._file.exists():
            return Notes()
        try:
            saved = json.loads(self._file.read_text(encoding="utf-8"))
            world.commands = saved["commands"]
            for thread in saved["threads"]:
                _restore_thread(world, thread)
            for message in saved["messages"]:
                self._restore_message(world, message)
            return Notes(**saved["notes"])
        except (ValueError, KeyError, TypeError):
            aside = self._file.replace(self._file.with_suffix(".unreadable"))
            print(f"The saved chat could not be read; it is now {aside}.", file=sys.stderr)
            return Notes()

    def save(self, world: World, notes: Notes) -> None:
        channels = world.channels.values()
        messages = [
            each for channel in channels for each in list(channel.log.values())[-_MESSAGES_A_CHANNEL:]
        ]
        files = {str(file.id): file.data for message in messages for file in message.attachments}
        self._attachments.mkdir(parents=True, exist_ok=True)
        on_disk = {path.name for path in self._attachments.iterdir() if path.name.isdecimal()}
        for name in files.keys() - on_disk:
            (self._attachments / name).write_bytes(files[name])
        sent_at = {str(each.id): notes.sent_at.get(str(each.id), 0) for each in messages}
        saved = {
            "notes": asdict(notes) | {"sent_at": sent_at},
            "commands": world.commands,
            "threads": [_thread(channel) for channel in channels if channel.parent],
            "messages": [_message(message) for message in messages],
        }
        draft = self._file.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(saved), encoding="utf-8")
        draft.replace(self._file)
        for name in on_disk - files.keys():
            (self._attachments / name).unlink()

    def _restore_message(self, world: World, saved: Json) -> None:
        channel, author = world.channels[saved["channel"]], world.user(saved["author"]) or world.bot
        message = Message(channel=channel, author=author, **{name: saved[name] for name in _PLAIN})
        message.pinged = [user for user in map(world.user, saved["pinged"]) if user]
        roles = channel.server.roles if channel.server else []
        message.pinged_roles = [role for role in roles if role.id in saved["pinged"]]
        if origin := saved["origin"]:
            message.origin = Origin(**origin | {"user": world.people[origin["user"]]})
        for file in saved["attachments"]:
            if (path := self._attachments / str(file["id"])).exists():
                message.attachments.append(Attachment(**file, data=path.read_bytes()))
                world.attachments[file["id"]] = message.attachments[-1]
        channel.log[message.id] = message


def _message(message: Message) -> Json:
    origin = message.origin
    return {name: getattr(message, name) for name in _PLAIN} | {
        "channel": message.channel.id,
        "author": message.author.id,
        "pinged": [user.id for user in message.pinged] + [role.id for role in message.pinged_roles],
        "origin": vars(origin) | {"user": origin.user.id} if origin else None,
        "attachments": [
            {"id": file.id, "filename": file.filename, "description": file.description}
            for file in message.attachments
        ],
    }


def _thread(thread: Channel) -> Json:
    assert thread.parent
    plain = {name: getattr(thread, name) for name in ("id", "type", "name", "archived", "locked")}
    return {"plain": plain, "parent": thread.parent.id, "members": [user.id for user in thread.members]}


def _restore_thread(world: World, saved: Json) -> None:
    parent = world.channels[saved["parent"]]
    thread = Channel(world, server=parent.server, parent=parent, **saved["plain"])
    thread.members = {user for user in map(world.user, saved["members"]) if user}
