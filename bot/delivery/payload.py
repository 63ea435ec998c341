"""Turns a message into what Discord's API takes, within its size limits."""

import io
import logging
from dataclasses import dataclass
from typing import Any

import discord

from bot.messages.charts.render import render
from bot.messages.model import Button, ChannelMenu, Control, Message, Style
from bot.worker import Worker
from domain.text import shortened

log = logging.getLogger(__name__)

_PICTURE = "chart.png"
_EMBED_BUDGET = 6_000
_BUTTON_STYLES = {Style.PRIMARY: 1, Style.PLAIN: 2, Style.GOOD: 3, Style.DANGER: 4}
_TEXT_CHANNELS_AND_THREADS = [0, 11, 12]


@dataclass(frozen=True)
class Payload:
    body: dict[str, Any]
    file: bytes | None = None

    def without_quote(self) -> "Payload":
        return Payload(
            {key: part for key, part in self.body.items() if key != "message_reference"}, self.file
        )

    def parts(self, **extra: object) -> discord.http.MultipartParameters:
        """Made anew for each request, because sending uses the file up."""
        body: dict[str, Any] = {**self.body, **extra}
        if self.file is None:
            return discord.http.MultipartParameters(body, None, None)
        file = discord.File(io.BytesIO(self.file), body["attachments"][0]["filename"])
        form: list[dict[str, Any]] = [
            {"name": "payload_json", "value": discord.utils._to_json(body)},
            {"name": "files[0]", "value": file.fp, "filename": file.filename},
        ]
        return discord.http.MultipartParameters(None, form, [file])


async def prepare(message: Message, painter: Worker) -> Payload:
    picture = None
    if message.picture:
        try:
            picture = await painter.run(render, message.picture.description)
        except Exception:
            log.exception("A picture could not be drawn; the words go alone")
    return Payload(body_of(message, with_picture=picture is not None), picture)


def words_only(message: Message) -> Payload:
    return Payload(body_of(message))


def with_file(message: Message, name: str, content: bytes) -> Payload:
    return Payload(body_of(message) | {"attachments": [{"id": "0", "filename": name}]}, content)


def body_of(message: Message, *, with_picture: bool = False) -> dict[str, Any]:
    """Every part is stated, also when empty, so that an edit leaves nothing of the old message."""
    embed = _embed(message)
    attachments = []
    if message.picture and with_picture:
        embed["thumbnail" if message.picture.small else "image"] = {"url": f"attachment://{_PICTURE}"}
        attachments = [
            {"id": "0", "filename": _PICTURE, "description": shortened(message.picture.alt, 1_024)}
        ]
    quoted = {"message_reference": {"message_id": str(message.answers), "fail_if_not_exists": False}}
    return (quoted if message.quote else {}) | {
        "content": shortened(message.text, 2_000),
        "embeds": [embed] if embed else [],
        "components": [{"type": 1, "components": list(map(_control, row))} for row in message.rows],
        "attachments": attachments,
        "allowed_mentions": _mentions(message),
    }


def _mentions(message: Message) -> dict[str, list[str]]:
    named = {"users": message.ping_users, "roles": message.ping_roles}
    return {"parse": [], **{kind: list(map(str, ids)) for kind, ids in named.items() if ids}}


def _embed(message: Message) -> dict[str, Any]:
    title, body = shortened(message.title, 256), shortened(message.body, 4_096)
    footer = shortened(message.footer, 1_000)
    room = _EMBED_BUDGET - len(title) - len(body) - len(footer)
    fields = []
    for field in message.fields[:25]:
        name, value = shortened(field.name, 256), shortened(field.value, 1_024)
        room -= len(name) + len(value)
        if room >= 0:
            fields.append({"name": name, "value": value, "inline": field.inline})
    embed = {"title": title, "description": body, "fields": fields, "footer": footer and {"text": footer}}
    stated: dict[str, Any] = {key: value for key, value in embed.items() if value}
    return stated | {"color": message.colour} if stated else {}


def _control(control: Control) -> dict[str, Any]:
    if isinstance(control, Button):
        return {
            "type": 2,
            "custom_id": control.action,
            "label": shortened(control.label, 80),
            "style": _BUTTON_STYLES[control.style],
            "disabled": control.disabled,
        }
    menu = {"custom_id": control.action, "placeholder": control.prompt}
    if isinstance(control, ChannelMenu):
        return menu | {"type": 8, "channel_types": _TEXT_CHANNELS_AND_THREADS}
    return menu | {
        "type": 3,
        "options": [{"label": label, "value": value} for label, value in control.options],
    }
