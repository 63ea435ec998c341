"""Writes an export a record at a time, so that its size does not matter."""

import csv
import io
import itertools
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from bot.formats.export.kinds import FORMAT, KINDS, SHEETS, VERSION
from bot.formats.export.mood_report import mood_report
from bot.formats.export.records import iso
from bot.formats.export.scope import ALL_TIME, Scope
from bot.formats.mood_rules import load_mood_rules
from domain.members import Member
from domain.mood.model import MoodRules
from domain.refusal import NotStarted
from domain.time import QUARTER
from storage import chat, files, members
from storage.focus import days
from storage.folder import DataFolder
from storage.mood import log
from storage.session import Session

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def export_member(folder: DataFolder, member_id: int, target: Path, now: int) -> None:
    rules = load_mood_rules(folder.mood_figures)
    with (
        folder.database.transaction("read") as db,
        files.replacing(target) as file,
        _archive(file) as archive,
    ):
        _write(archive, "", Scope(db, _member(db, member_id)), now, rules)


def export_everyone(folder: DataFolder, target: Path, now: int) -> int:
    rules = load_mood_rules(folder.mood_figures)
    with (
        folder.database.transaction("read") as db,
        files.replacing(target) as file,
        _archive(file) as archive,
    ):
        everyone = members.all_ids(db)
        for member_id in everyone:
            _write(archive, f"members/{member_id}/", Scope(db, _member(db, member_id)), now, rules)
        return len(everyone)


def export_in_parts(folder: DataFolder, member_id: int, into: Path, largest: int, now: int) -> list[Path]:
    """Each part is a whole export of a stretch of time, so they can be imported in any order."""
    rules = load_mood_rules(folder.mood_figures)
    with folder.database.transaction("read") as db:
        member = _member(db, member_id)
        first = days.first_begun_after(db, member_id, 0)
        earliest = first.start if first else member.started_at
        waiting, parts = [(0, ALL_TIME)], list[Path]()
        while waiting:
            start, end = waiting.pop()
            part = into / f"{len(parts)}.zip"
            with files.create_private(part) as file, _archive(file) as archive:
                _write(archive, "", Scope(db, member, start, end), now, rules)
            low, high = max(start, earliest), min(end, now)
            pieces = min(2 * part.stat().st_size // largest, (high - low) // QUARTER)
            if part.stat().st_size <= largest or pieces < 2:
                parts.append(part)
            else:
                cuts = [start, *(low + (high - low) * n // pieces for n in range(1, pieces)), end]
                waiting += reversed(list(itertools.pairwise(cuts)))
        return parts


def safe_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def _member(db: Session, member_id: int) -> Member:
    if member := members.get(db, member_id):
        return member
    raise NotStarted("Nothing is stored for that user.")


def _archive(file: BinaryIO) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)


def _text(archive: zipfile.ZipFile, name: str, encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(archive.open(name, "w", force_zip64=True), encoding, newline="")


def _write(archive: zipfile.ZipFile, folder: str, scope: Scope, now: int, rules: MoodRules) -> None:
    listed = {}
    for kind in KINDS:
        count = 0
        with _text(archive, f"{folder}{kind.name}.jsonl") as lines:
            for row in kind.rows(scope):
                lines.write(_ENCODER.encode(row) + "\n")
                count += 1
        listed[f"{kind.name}.jsonl"] = {"kind": kind.name, "version": kind.version, "records": count}
    for name, sheet in SHEETS.items():
        _write_sheet(archive, f"{folder}{name}.csv", sheet(scope))
    report = mood_report(log.between(*scope.bounds), chat.turns(*scope.bounds), min(now, scope.end), rules)
    with _text(archive, f"{folder}mood_report.json") as text:
        json.dump(report, text, indent=2)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "user_id": str(scope.member.id),
        "exported": iso(now),
        "timezone_of_csv": scope.member.zone,
        "files": listed,
    }
    with _text(archive, f"{folder}manifest.json") as text:
        json.dump(manifest, text, indent=2)


def _write_sheet(archive: zipfile.ZipFile, name: str, rows: Iterable[Iterable[object]]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    with _text(archive, name, "utf-8-sig") as sheet:
        # All text is quoted, so that a semicolon in a title starts no new cell in any locale.
        csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(map(safe_cell, row) for row in rows)
