"""WakaTime's protocol. A refusal of a whole request would jam the client's queue, so items fail alone."""

import base64
import re
import uuid
from dataclasses import dataclass
from typing import Any

from bot.formats.documents import Lenient, Text, checked, parse_json
from bot.formats.spans import YEAR_2000, Reader
from bot.formats.timestamps import Timestamp
from domain.focus.spans import Content, Kind, Span
from domain.refusal import Refusal
from domain.time import SECOND

# The client sends 25 at a time.
MOST_BEATS = 2_000
UNNAMED = "WakaTime"
_TOO_MANY = {"error": f"A request takes {MOST_BEATS:,} heartbeats; send this one again."}
_BARE_KEY = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# "wakatime/1.90 (linux) go1.22 vscode/1.87 vscode-wakatime/24.4": the plugin is named after its editor.
_PLUGIN = re.compile(r"(?<![\w-])([\w.+]{1,40}(?:-[\w.+]{1,40})?)-wakatime/", re.IGNORECASE)


class _Beat(Lenient):
    time: Timestamp
    entity: Text
    type: Text = "file"
    project: Text = ""
    user_agent: Text = ""


@dataclass(frozen=True)
class Client:
    machine: str = ""
    user_agent: str = ""


@dataclass(frozen=True)
class Beats:
    marks: list[Span]
    responses: list[tuple[dict[str, Any], int]]

    @property
    def first_error(self) -> str:
        return next((str(body["error"]) for body, _ in self.responses if "error" in body), "")


def key_in(authorization: str, api_key: str = "") -> str:
    """The client sends Basic without a colon; other plugins send Bearer, or a parameter."""
    scheme, _, key = authorization.partition(" ")
    if scheme.lower() == "basic":
        try:
            key = base64.b64decode(key.strip() + "==").decode().strip(":")
        except ValueError:
            key = ""
    key = (key or api_key).strip()
    return f"waka_{key}" if _BARE_KEY.fullmatch(key) else key


def read_beats(body: bytes, client: Client, reader: Reader) -> Beats:
    document = parse_json(body)
    items = document if isinstance(document, list) else [document]
    reader.count(len(items))
    found = Beats([], [])
    for index, item in enumerate(items[:MOST_BEATS]):
        try:
            found.marks.extend(_read_beat(item, f"heartbeats[{index}]", client, reader))
            found.responses.append(({"data": {"id": str(uuid.uuid4())}}, 201))
        except Refusal as refusal:
            found.responses.append(({"error": str(refusal)}, 400))
    found.responses.extend([(_TOO_MANY, 429)] * (len(items) - MOST_BEATS))
    return found


def status_bar(text: str, focused: int) -> dict[str, Any]:
    return {"data": {"grand_total": {"text": text, "total_seconds": focused // SECOND}, "categories": []}}


def _read_beat(item: object, where: str, client: Client, reader: Reader) -> list[Span]:
    given = checked(_Beat, item, where, reader.zone)
    if given.time * SECOND < YEAR_2000:  # it belongs to no day, and is no reason to fail
        return []
    plugin = _PLUGIN.search((given.user_agent or client.user_agent)[:500])
    content = Content(Kind.BEAT, client.machine or UNNAMED, plugin[1] if plugin else UNNAMED)
    if given.type.lower() in ("domain", "url"):
        content = content._replace(url=given.entity)
    else:  # the folders above a file are nobody's business
        name = re.split(r"[/\\]", given.entity)[-1]
        content = content._replace(title=" - ".join(filter(None, [name, given.project])))
    return [reader.span(where, given.time, 0, content)]
