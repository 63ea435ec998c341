"""Checks an export, record by record, and turns it into the steps of an import."""

import json
from collections.abc import Iterator
from typing import TypeVar

from pydantic import Field

from bot.formats.activity import Wishes
from bot.formats.documents import Lenient, Text, checked, parse_json
from bot.formats.export.kinds import FORMAT, KINDS, VERSION
from bot.formats.export.records import BreakRecord, Instant, Record, SpanRecord
from bot.formats.export.scope import RecordKind
from bot.formats.imports.container import Container
from bot.formats.imports.steps import Step, Tally, in_batches, span_steps
from domain.focus.breaks import BreakKind
from domain.refusal import Refusal
from domain.text import shortened

MANIFEST = "manifest.json"
SERVER_FORMAT = "daykeeper-server-export"
_LONGEST_LINE = 2**20
_NEWER = "was written by a newer Daykeeper; upgrade this one first."


class Listed(Lenient):
    kind: Text
    version: int
    records: int = Field(ge=0)


class _Stamp(Lenient):
    format: Text = ""
    version: Text = ""


class AnyManifest(Lenient):
    version: int = Field(ge=1)
    exported: Instant
    files: dict[Text, Listed]


class Manifest(AnyManifest):
    user_id: int = Field(gt=0, lt=2**63)


M = TypeVar("M", bound=AnyManifest)


def manifests(container: Container) -> dict[str, Manifest]:
    return manifests_of(container, FORMAT, Manifest)


def manifests_of(container: Container, format_name: str, model: type[M]) -> dict[str, M]:
    """By the folder that each is in: an export may have been zipped again inside another."""
    found = {}
    for name in container.names:
        if name.rpartition("/")[2].lower() == MANIFEST:
            with container.open(name) as file:
                document = parse_json(file.read(_LONGEST_LINE), name)
            stamp = checked(_Stamp, document, name)
            if stamp.format != format_name:
                continue
            if stamp.version.isdecimal() and int(stamp.version[:9]) > VERSION:
                raise Refusal(f"This export {_NEWER}")
            found[name[: -len(MANIFEST)]] = checked(model, document, name)
    return found


def files_by_kind(manifest: AnyManifest, folder: str, known: dict[str, int]) -> dict[str, tuple[str, Listed]]:
    """`known` holds the newest version that can be read of each kind."""
    files = {listed.kind: (folder + name, listed) for name, listed in manifest.files.items()}
    for name, listed in files.values():
        if listed.version > known.get(listed.kind, 0):
            raise Refusal(f"{shortened(name, 80)} {_NEWER}")
    return files


def read_export(
    container: Container, folder: str, manifest: Manifest, wishes: Wishes, tally: Tally
) -> Iterator[Step]:
    files = files_by_kind(manifest, folder, {kind.name: kind.version for kind in KINDS})
    if files.keys() == {"deals"}:
        raise Refusal("This export holds only deals, which belong to their server and are not imported.")
    if "settings" not in files or files["settings"][1].records != 1:
        raise Refusal("The export's manifest lists no settings, so it is not whole.")
    for kind in KINDS:
        if kind.name in files:
            yield from _steps(kind, checked_lines(container, *files[kind.name]), manifest, wishes, tally)


def _steps(
    kind: RecordKind, lines: Iterator[tuple[str, object]], manifest: Manifest, wishes: Wishes, tally: Tally
) -> Iterator[Step]:
    if kind.record is None:
        tally.left_out[kind.why_not_imported] += sum(1 for _ in lines)
        return
    model = kind.record
    records: Iterator[Record] = (checked(model, document, where) for where, document in lines)
    if model is SpanRecord:
        yield from span_steps(
            (record.as_span() for record in records if isinstance(record, SpanRecord)), wishes, tally
        )
        return
    records = (_ended(r, manifest.exported, tally) if isinstance(r, BreakRecord) else r for r in records)
    for batch in in_batches(records):
        tally.taken[kind.name.replace("_", " ")] += len(batch)
        yield Step(kind.name, [record.model_dump(mode="json") for record in batch])


def _ended(taken: BreakRecord, exported: int, tally: Tally) -> BreakRecord:
    """People pause before they move. That must not silence the new installation."""
    if taken.kind is BreakKind.DONE or (taken.end and taken.end <= exported):
        return taken
    tally.left_out["the rest of a pause that was still running; pause again if you want it"] += 1
    return taken.model_copy(update={"end": exported})


def checked_lines(
    container: Container, name: str, listed: Listed, longest: int = _LONGEST_LINE
) -> Iterator[tuple[str, object]]:
    count = 0
    with container.open_text(name) as text:
        for number, line in enumerate(iter(lambda: text.readline(longest), ""), 1):
            if line.strip():
                where = f"{name} line {number}"
                try:
                    yield where, json.loads(line, strict=False)
                except (ValueError, RecursionError):
                    raise Refusal(f"{where} is not one whole JSON record.") from None
                count += 1
    if count != listed.records:
        raise Refusal(
            f"{name} has {count:,} records where the manifest lists {listed.records:,}, so it is not whole."
        )
