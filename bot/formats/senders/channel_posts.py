"""What a Discord webhook posted. Some tools put all of their text in embeds."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bot.formats.senders.envelopes import READERS
from domain.text import storable

_MEANT_AS_DATA = re.compile(r'\{(?=.*"type"\s*:)(?=.*"data"\s*:)', re.DOTALL | re.IGNORECASE)
# Under a title, as Apprise puts it. Only with a type of ours, so that an alert that quotes JSON stays a note.
_BELOW_TEXT = re.compile(r"^(?:```(?:json)?\s*)?(\{.*\})", re.DOTALL | re.IGNORECASE | re.MULTILINE)
_OUR_TYPE = re.compile(rf'"type"\s*:\s*"({"|".join(READERS)})"', re.IGNORECASE)
# A note is shown as plain text, so Discord's markup gives way to the words that it would have shown.
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), shown)
    for pattern, shown in (
        (r"\[([^\[\]\n]+)\]\(<?https?://[^\s()]+\)", r"\1"),
        (r"<(?:@[!&]?|#)\d+>", "…"),
        (r"<a?(:\w+:)\d+>", r"\1"),
        (r"<(https?://[^\s<>]+)>", r"\1"),
        (r"```(?:\w+$)?|`|\*\*|~~|^(?:#{1,3}|-#|>) ", ""),
    )
]
_CODE = re.compile(r"dk_[0-9a-f]{40}")


@dataclass(frozen=True)
class ChannelPost:
    id: int
    channel_id: int
    webhook_id: int
    at: int
    parts: tuple[str, ...]

    @property
    def pairing_code(self) -> str:
        """Only as a whole part, so that a feed that quotes somebody's words pairs nothing."""
        return next(filter(_CODE.fullmatch, self.parts), "")

    @property
    def data(self) -> str:
        """Also JSON that is broken, which is then reported instead of becoming a note."""
        below = [found[1] for found in map(_BELOW_TEXT.search, self.parts) if found]
        return next(filter(_MEANT_AS_DATA.match, [*self.parts, *filter(_OUR_TYPE.search, below)]), "")

    @property
    def text(self) -> str:
        return " · ".join(map(_as_shown, self.parts))


def parts_of(content: str, embeds: Iterable[Mapping[str, Any]], bot_id: int) -> tuple[str, ...]:
    texts = [re.sub(rf"<@!?{bot_id}>", " ", content)]
    for embed in embeds:
        texts += [embed.get("title") or "", embed.get("description") or ""]
        texts += [f"{field.get('name')}: {field.get('value')}" for field in embed.get("fields") or ()]
    return tuple(filter(None, map(_unfenced, texts)))


def _as_shown(text: str) -> str:
    for markup, shown in _MARKUP:
        text = markup.sub(shown, text)
    return text


def _unfenced(text: str) -> str:
    text = storable(text).strip()
    if text.startswith("`") and text.endswith("`"):
        return re.sub(r"(?i)^json\b", "", text.strip("`")).strip()
    return text
