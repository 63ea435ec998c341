"""Users, files and messages, as the stand-in keeps them and as tests read them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from playground.standin.errors import Json

if TYPE_CHECKING:
    from playground.standin.places import Channel, Role

EPHEMERAL = 1 << 6
LOADING = 1 << 7

ROW, BUTTON, STRING_MENU, TEXT_INPUT, TEXT_DISPLAY, LABEL = 1, 2, 3, 4, 10, 18
MENUS = (STRING_MENU, 5, 6, 7, 8)


@dataclass(eq=False)
class User:
    id: int
    name: str
    bot: bool = False
    webhook: bool = False
    username: str = ""

    def __post_init__(self) -> None:
        self.username = self.username or (self.name if self.bot else self.name.lower().replace(" ", "_"))

    @property
    def mention(self) -> str:
        return f"<@{self.id}>"


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Attachment:
    id: int
    filename: str
    data: bytes = field(repr=False)
    description: str | None = None


@dataclass(frozen=True)
class Origin:
    """The interaction that a message answers."""

    interaction_id: int
    user: User
    command: str | None = None
    pressed_message_id: int | None = None
    target_message_id: int | None = None


@dataclass(eq=False, repr=False)
class Message:
    """Edits change this object in place. Embeds and components are kept as the bot sent them."""

    id: int
    channel: Channel
    author: User
    content: str = ""
    embeds: list[Json] = field(default_factory=list)
    components: list[Json] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    flags: int = 0
    origin: Origin | None = None
    reply_to: int | None = None
    pinged: list[User] = field(default_factory=list)
    pinged_roles: list[Role] = field(default_factory=list)
    edits: int = 0
    edited_at: str | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} from {self.author.name}: {self.text!r}>"

    @property
    def ephemeral(self) -> bool:
        return bool(self.flags & EPHEMERAL)

    @property
    def loading(self) -> bool:
        return bool(self.flags & LOADING)

    @property
    def files(self) -> dict[str, bytes]:
        return {attachment.filename: attachment.data for attachment in self.attachments}

    @property
    def text(self) -> str:
        parts = [self.content, *(part for embed in self.embeds for part in embed_text(embed))]
        return "\n".join(part for part in parts if part)

    @property
    def buttons(self) -> list[str]:
        return [part.get("label") or "" for part in walk(self.components) if part["type"] == BUTTON]

    def shown(self) -> Json:
        """What a reader sees, for telling a repeated edit from a real one."""
        return {
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "files": [attachment.filename for attachment in self.attachments],
        }


@dataclass(eq=False, repr=False)
class Modal(Message):
    """A form: an answer that only one person sees, with its title as its content."""

    custom_id: str = ""
    opened_from: Message | None = None

    @property
    def title(self) -> str:
        return self.content


def embed_text(embed: Json) -> list[str]:
    """The parts of an embed that count towards Discord's 6,000 characters, in reading order."""
    parts = [(embed.get("author") or {}).get("name"), embed.get("title"), embed.get("description")]
    for entry in embed.get("fields") or []:
        parts += [entry.get("name"), entry.get("value")]
    parts.append((embed.get("footer") or {}).get("text"))
    return [part for part in parts if part]


def embedded_files(embeds: list[Json]) -> set[str]:
    """The names of the files that these embeds show through `attachment://`."""
    urls = (
        (embed.get(part) or {}).get(key) or "" for embed in embeds for part, key in EMBED_PICTURES.items()
    )
    return {url.removeprefix("attachment://") for url in urls if url.startswith("attachment://")}


EMBED_PICTURES = {"image": "url", "thumbnail": "url", "author": "icon_url", "footer": "icon_url"}


def walk(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        if "component" in component:
            yield component["component"]
