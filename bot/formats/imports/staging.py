"""Checks all of an import and writes its steps to the data folder. Only then does anything change.

A staged file is JSON Lines, and appears whole or not at all. The bot applies it and deletes it.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.formats.activity import Wishes
from bot.formats.export.reading import SERVER_FORMAT, AnyManifest, manifests, manifests_of, read_export
from bot.formats.imports import container, demi, waifucop
from bot.formats.imports.container import Container
from bot.formats.imports.json_files import KNOWN, SMALL_FORMATS, JsonFiles
from bot.formats.imports.json_stream import JsonStream
from bot.formats.imports.steps import ENDING, UNKNOWN_FILES, Ending, Step, Tally, last_line, span_steps
from bot.formats.spans import Reader
from domain.focus.spans import Span
from domain.refusal import NotStarted, Refusal, TooLarge
from storage import files
from storage.sqlite import MAGIC

SERVER_TAG = "server"  # in the name of a staged file that is a server's


@dataclass(frozen=True)
class Circumstances:
    zone: str | None = None  # None before they opt in, when only their own export can bring them in
    room: int | None = None  # under their cap
    wishes: Wishes = field(default_factory=Wishes)


@dataclass(frozen=True)
class Request:
    source: Path
    name: str  # what messages call the file
    user_id: int
    member: Circumstances
    now: int
    most_bytes: int
    reply_to: dict[str, Any] = field(default_factory=dict)


def stage(request: Request, target: Path) -> None:
    tally = Tally()
    files.make_folder(target.parent)
    with (
        container.opened(request.source, request.name, request.most_bytes) as source,
        files.replacing(target) as staged,
    ):
        activity = 0
        for step in _steps(source, request, tally):
            line = step.line()
            staged.write(line)
            activity += len(line) * (step.kind == "spans")
            if request.member.room is not None and activity > request.member.room:
                raise TooLarge(
                    f"Its activity is more than the {max(request.member.room, 0) / 10**6:,.0f} MB left "
                    "under the member's cap. The operator can raise that with `/admin cap`."
                )
        staged.write(last_line(tally, request.reply_to))


def ending_of(staged: Path) -> Ending:
    with staged.open("rb") as file:
        file.seek(max(0, staged.stat().st_size - 2**16))
        return ENDING.validate_python(Step(*json.loads(file.read().rpartition(b"\n")[2])).payload)


def members_in(path: Path, most_bytes: int) -> list[int]:
    with container.opened(path, path.name, most_bytes) as source:
        return sorted({manifest.user_id for manifest in manifests(source).values()})


def step_at(staged: Path, position: int) -> tuple[Step, int] | None:
    """The step and where the next one begins, or None at the end."""
    with staged.open("rb") as file:
        file.seek(position)
        line = file.readline()
    return (Step(*json.loads(line)), position + len(line)) if line else None


def _steps(source: Container, request: Request, tally: Tally) -> Iterator[Step]:
    if found := manifests(source):
        if len({manifest.user_id for manifest in found.values()}) > 1:
            found = {
                folder: manifest for folder, manifest in found.items() if manifest.user_id == request.user_id
            }
            if not found:
                raise Refusal("This export holds several members, and that user is not one of them.")
        tally.formats.append("Daykeeper")
        for folder, manifest in found.items():
            yield from read_export(source, folder, manifest, request.member.wishes, tally)
        return
    yield from _foreign_steps(source, request, tally)


def _foreign_steps(source: Container, request: Request, tally: Tally) -> Iterator[Step]:
    if manifests_of(source, SERVER_FORMAT, AnyManifest):
        raise Refusal("This is a server's export. The operator imports it with `daykeeper import --server`.")
    if request.member.zone is None:
        raise NotStarted("That user has not run /start. To opt them in from here, give their --timezone.")
    yield Step("opt_in", request.member.zone)
    reader = Reader(request.member.zone, request.now, most=None)
    json_files = JsonFiles(reader, tally)
    databases = [name for name in source.names if _start_of(source, name).startswith(MAGIC)]
    others = [name for name in source.names if re.sub(r"-(wal|shm)$", "", name) not in databases]
    yield from span_steps(_spans(source, others, json_files, tally), request.member.wishes, tally)
    yield from waifucop.read_days(json_files.waifucop_days, reader, tally)
    for small in SMALL_FORMATS:
        yield from small.read(json_files.documents[small.NAME], reader, tally)
    for name in databases:
        yield from demi.read_database(source, name, request.now, tally)
    if not tally.formats:
        raise Refusal(f"{request.name} is in no format that I know. I read {KNOWN}.")
    if json_files.first_out_of_range and not +tally.taken:
        raise json_files.first_out_of_range


def _start_of(source: Container, name: str) -> bytes:
    with source.open(name) as file:
        return file.read(256)


def _spans(source: Container, names: list[str], json_files: JsonFiles, tally: Tally) -> Iterator[Span]:
    for name in names:
        start = _start_of(source, name).translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n")
        if start.startswith(b"PK\3\4"):
            raise Refusal(f"{name} is itself a ZIP. Unpack the outer one, and import each file from it.")
        if not start and len(source.names) == 1:
            raise Refusal(f"{name} is empty.")
        if re.match(rb'\{["}]|\[[\[{\]]', start):
            with source.open_text(name) as text:
                yield from json_files.read(JsonStream(text, name), name)
        else:
            tally.left_out[UNKNOWN_FILES] += 1
