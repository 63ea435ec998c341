"""Writes an export a record at a time, so that its size does not matter."""

import itertools
import zipfile
from pathlib import Path

from bot.formats.export import deals_records
from bot.formats.export.archives import open_archive, write_json, write_lines, write_sheet
from bot.formats.export.kinds import FORMAT, KINDS, SHEETS, VERSION
from bot.formats.export.mood_report import mood_report
from bot.formats.export.records import iso
from bot.formats.export.scope import ALL_TIME, Scope
from bot.formats.mood_rules import load_mood_rules
from domain.members import Member
from domain.mood.model import MoodRules
from domain.refusal import NotStarted
from domain.time import QUARTER
from storage import chat, files, members, servers
from storage.deals import erasure
from storage.focus import days
from storage.folder import DataFolder
from storage.mood import log
from storage.session import Session


def export_member(folder: DataFolder, member_id: int, target: Path, now: int) -> None:
    rules = load_mood_rules(folder.mood_figures)
    with folder.transaction("read") as db, files.replacing(target) as file, open_archive(file) as archive:
        _write(archive, "", Scope(db, _member(db, member_id)), now, rules)


def export_everyone(folder: DataFolder, target: Path, now: int) -> tuple[int, int]:
    """How many members, and how many servers."""
    from bot.formats.export.server_writing import write_server  # the running bot never needs it

    rules = load_mood_rules(folder.mood_figures)
    with folder.transaction("read") as db, files.replacing(target) as file, open_archive(file) as archive:
        everyone = members.all_ids(db)
        for member_id in everyone:
            _write(archive, f"members/{member_id}/", Scope(db, _member(db, member_id)), now, rules)
        every_server = servers.all_ids(db)
        for server_id in every_server:
            write_server(archive, f"servers/{server_id}/", db, server_id, now)
        return len(everyone), len(every_server)


def export_in_parts(folder: DataFolder, member_id: int, into: Path, largest: int, now: int) -> list[Path]:
    """Each part is a whole export of a stretch of time, so they can be imported in any order."""
    rules = load_mood_rules(folder.mood_figures)
    with folder.transaction("read") as db:
        member = _member(db, member_id)
        first = days.first_begun_after(db, member_id, 0)
        earliest = first.start if first else member.started_at
        waiting, parts = [(0, ALL_TIME)], list[Path]()
        while waiting:
            start, end = waiting.pop()
            part = into / f"{len(parts)}.zip"
            with files.create_private(part) as file, open_archive(file) as archive:
                _write(archive, "", Scope(db, member, start, end), now, rules)
            low, high = max(start, earliest), min(end, now)
            pieces = min(2 * part.stat().st_size // largest, (high - low) // QUARTER)
            if part.stat().st_size <= largest or pieces < 2:
                parts.append(part)
            else:
                cuts = [start, *(low + (high - low) * n // pieces for n in range(1, pieces)), end]
                waiting += reversed(list(itertools.pairwise(cuts)))
        return parts


def _member(db: Session, member_id: int) -> Member:
    """Somebody who only took part in deals has no settings, and stands here with the default ones."""
    if member := members.get(db, member_id):
        return member
    if (since := erasure.known_since(db, member_id)) is not None:
        return Member(member_id, since, "UTC")
    raise NotStarted("Nothing is stored for that user.")


def _write(archive: zipfile.ZipFile, folder: str, scope: Scope, now: int, rules: MoodRules) -> None:
    listed, is_member = {}, members.exists(scope.db, scope.member.id)
    for kind in KINDS if is_member else deals_records.KINDS:
        count = write_lines(archive, f"{folder}{kind.name}.jsonl", kind.rows(scope))
        listed[f"{kind.name}.jsonl"] = {"kind": kind.name, "version": kind.version, "records": count}
    if is_member:
        for name, sheet in SHEETS.items():
            write_sheet(archive, f"{folder}{name}.csv", sheet(scope))
        report = mood_report(
            log.between(*scope.bounds), chat.turns(*scope.bounds), min(now, scope.end), rules
        )
        write_json(archive, f"{folder}mood_report.json", report)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "user_id": str(scope.member.id),
        "exported": iso(now),
        "timezone_of_csv": scope.member.zone,
        "files": listed,
    }
    write_json(archive, f"{folder}manifest.json", manifest)
