"""A message as plain data. The outbox stores it as JSON, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Optional

from pydantic import TypeAdapter

BLUE, GREEN, YELLOW, RED = 0x5865F2, 0x3BA55D, 0xF0B232, 0xED4245
# Stands in a body for a secret that the outbox worker fills in from memory.
SECRET = "\ue000secret\ue000"


class Style(StrEnum):
    PLAIN = "plain"
    PRIMARY = "primary"
    GOOD = "good"
    DANGER = "danger"


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    style: Style = Style.PLAIN
    disabled: bool = False
    kind: Literal["button"] = "button"


@dataclass(frozen=True)
class Menu:
    prompt: str
    action: str
    options: tuple[tuple[str, str], ...]  # label, value
    kind: Literal["menu"] = "menu"


@dataclass(frozen=True)
class ChannelMenu:
    prompt: str
    action: str
    kind: Literal["channels"] = "channels"


Control = Button | Menu | ChannelMenu


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    inline: bool = False


@dataclass(frozen=True)
class Picture:
    description: dict[str, Any]  # versioned; never pixels
    alt: str
    small: bool = False


@dataclass(frozen=True)
class Message:
    text: str = ""
    # These make up the embed.
    title: str = ""
    body: str = ""
    fields: tuple[Field, ...] = ()
    footer: str = ""
    colour: int = BLUE
    picture: Picture | None = None

    rows: tuple[tuple[Control, ...], ...] = ()
    silent: bool = False
    ping_users: tuple[int, ...] = ()  # only these mentions notify anyone
    ping_roles: tuple[int, ...] = ()
    answers: int = 0  # the id of the chat message that this replies to
    quote: bool = False  # and whether to show that
    supersedes: bool = False  # the last such message about the same subject there loses its buttons
    by_dm: Optional["Message"] = None  # goes to the member first; where their DMs are closed, it comes here
    without_secret: Optional["Message"] = None  # shown instead where a restart lost the secret


_JSON = TypeAdapter(Message)


def to_json(message: Message) -> str:
    return _JSON.dump_json(message).decode()


def from_json(text: str) -> Message:
    return _JSON.validate_json(text)
