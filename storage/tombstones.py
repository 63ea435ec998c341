"""Erasures, revocations and choices of privacy, kept outside the database so that no restore can undo them.

A unit records one as a row, in its own transaction. The row moves to the journal before anyone is answered.
"""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import filelock

from domain.focus.breaks import UNTIL_RESUMED
from domain.members import Member
from storage import catalog, choices, facts, files
from storage.choices import THEY
from storage.deals import erasure
from storage.folder import DataFolder
from storage.memory import forgetting
from storage.session import Session, Signal

JOURNAL = "erasures.jsonl"
MEMBER, SOURCE, LEFT_BOARD = "member", "source", "left board"
TITLES, COLLECTION_OFF, COLLECTION_ON = "titles", "collection off", "collection on"
BLOCK, UNBLOCK = "block", "unblock"

_SEEN_UNTIL = "tombstones_seen_until"
_NAMED = re.compile(r":id|:part|:at")
_ID = "CAST(:id AS BIGINT)"
_ALWAYS = {
    MEMBER: [f"DELETE FROM members WHERE id = {THEY}"],
    SOURCE: ["DELETE FROM sources WHERE id = :id AND created_at <= :at"],
    forgetting.MEMORY: forgetting.STATEMENTS,
    **erasure.STATEMENTS,
}
# These can be undone by a later choice, so they apply only to a database from before them.
_ONCE = {
    # The journal cannot hold a private rule's text, so every title goes, and none is stored until they say.
    TITLES: [
        *(
            f"DELETE FROM {table} WHERE member_id = {THEY}"
            for table in ("spans", "span_packs", "upload_slices")
        ),
        f"UPDATE days SET titles_gone = 1 WHERE member_id = {THEY}",
        f"UPDATE allowances SET used = 0 WHERE member_id = {THEY}",
        f"UPDATE members SET stores_titles = 0 WHERE id = {THEY}",
    ],
    COLLECTION_OFF: [
        f"""INSERT INTO breaks (member_id, kind, start_at, end_at)
        SELECT id, 'uncollected', :at, {UNTIL_RESUMED} FROM members WHERE id = {THEY}
        ON CONFLICT DO NOTHING"""
    ],
    COLLECTION_ON: [
        f"UPDATE breaks SET end_at = :at WHERE member_id = {THEY} AND kind = 'uncollected' AND end_at > :at"
    ],
    BLOCK: [f"INSERT INTO blocked (user_id, at) VALUES ({_ID}, :at) ON CONFLICT DO NOTHING"],
    LEFT_BOARD: [f"DELETE FROM board_entries WHERE member_id = {THEY} AND server_id = CAST(:part AS BIGINT)"],
    UNBLOCK: [f"DELETE FROM blocked WHERE user_id = {_ID}"],
    erasure.CAMPAIGN: ["DELETE FROM campaigns WHERE id = :id"],  # an import may bring it back
    **choices.STATEMENTS,
}


class Tombstone(NamedTuple):
    at: int
    kind: str
    id: str


def record(db: Session, tombstone: Tombstone) -> None:
    db.run("INSERT INTO tombstones (at, kind, id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", *tombstone)
    _note_seen(db, tombstone.at)
    db.signals.add(Signal.ERASED)


def record_settings(db: Session, at: int, old: Member, new: Member) -> None:
    for kind, subject in choices.in_settings(old, new):
        record(db, Tombstone(at, kind, subject))


def recorded(db: Session) -> list[Tombstone]:
    return [Tombstone(*row) for row in db.rows("SELECT at, kind, id FROM tombstones")]


def move_to_journal(db: Session, folder: DataFolder) -> None:
    if rows := recorded(db):
        write_journal(folder, rows)
        if not db.on_postgres:  # where each process has a journal of its own
            db.run("DELETE FROM tombstones")


def replay(db: Session, tombstones: Iterable[Tombstone]) -> None:
    seen_until = int(facts.get(db, _SEEN_UNTIL) or 0)
    for tombstone in sorted(tombstones):
        if tombstone.kind in _ALWAYS or tombstone.at > seen_until:
            apply(db, tombstone)
        _note_seen(db, tombstone.at)


def apply(db: Session, tombstone: Tombstone) -> None:
    subject, _, part = tombstone.id.partition("/")
    values: dict[str, object] = {":id": subject, ":at": tombstone.at}
    parts = [part]
    if names := choices.NAMES.get(tombstone.kind):
        parts = [name for (name,) in db.rows(*_bound(names, values)) if choices.digest(name) == part]
    for part, sql in itertools.product(parts, (_ALWAYS | _ONCE).get(tombstone.kind, [])):
        db.run(*_bound(sql, values | {":part": part}))


def _bound(sql: str, values: dict[str, object]) -> tuple[str, *tuple[object, ...]]:
    return _NAMED.sub("?", sql), *(values[name] for name in _NAMED.findall(sql))


def _note_seen(db: Session, at: int) -> None:
    facts.put(db, _SEEN_UNTIL, str(max(at, int(facts.get(db, _SEEN_UNTIL) or 0))))


def read_journal(places: Iterable[Path]) -> set[Tombstone]:
    """Whatever any of the copies holds. An unreadable line costs only itself."""
    found = set()
    for place in places:
        with contextlib.suppress(OSError):
            for line in (place / JOURNAL).read_bytes().splitlines():
                with contextlib.suppress(ValueError, KeyError, TypeError):
                    entry = json.loads(line)
                    found.add(Tombstone(int(entry["at"]), str(entry["kind"]), str(entry["id"])))
    return found


def everywhere(folder: DataFolder) -> set[Tombstone]:
    """With those that other processes have recorded."""
    found = read_journal([folder.root])
    if folder.url:
        with folder.transaction("read") as db:
            found.update(recorded(db) if catalog.columns(db, "tombstones") else ())
    return found


def erased_since(db: Session, member_id: int, since: int) -> bool:
    """Only PostgreSQL keeps them for long."""
    sql = "SELECT 1 FROM tombstones WHERE kind = ? AND id = ? AND at >= ?"
    return bool(db.value(sql, MEMBER, str(member_id), since))


def write_journal(folder: DataFolder, more: Iterable[Tombstone] = ()) -> None:
    """The data folder's copy must succeed. The others catch up at the next backup."""
    with filelock.FileLock(folder.root / "erasures.lock", mode=0o600):
        entries = read_journal([folder.root, *folder.backup_folders]).union(more)
        _write(folder.root, entries)
        for place in folder.backup_folders:
            with contextlib.suppress(OSError):
                _write(place, entries)


def copy_journal(folder: DataFolder, to: Path) -> None:
    """Beside a backup that is kept elsewhere, for a restore on another machine."""
    _write(to, read_journal([folder.root, to]))


def _write(place: Path, entries: set[Tombstone]) -> None:
    if entries != read_journal([place]):
        with files.replacing(place / JOURNAL) as journal:
            journal.writelines(json.dumps(entry._asdict()).encode() + b"\n" for entry in sorted(entries))
