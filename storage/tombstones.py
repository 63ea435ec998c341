"""Erasures, revocations and choices of privacy, kept outside the database so that no restore can undo them.

A transaction records one as a row, which is written to the journal before anyone is answered.
Each feature declares its kinds, and how to replay them, with `registry.declare_tombstone`.
"""

import contextlib
import hashlib
import itertools
import json
import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import filelock

from storage import facts, files, registry
from storage.folder import DataFolder
from storage.session import Session, Signal

log = logging.getLogger(__name__)

JOURNAL = "erasures.jsonl"

_SEEN_UNTIL = "tombstones_seen_until"
_NAMED = re.compile(r":id|:part|:at")


class Tombstone(NamedTuple):
    at: int
    kind: str
    id: str


def digest(name: str) -> str:
    """Stands for a name in a tombstone's id, because the journal holds no member's words."""
    return hashlib.sha256(name.encode()).hexdigest()[:8]


def record(db: Session, tombstone: Tombstone) -> None:
    if tombstone.kind not in registry.tombstone_kinds():
        raise ValueError(f"no feature declares the tombstone kind {tombstone.kind!r}")
    _insert(db, tombstone)


def _insert(db: Session, tombstone: Tombstone) -> None:
    db.run("INSERT INTO tombstones (at, kind, id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", *tombstone)
    _note_seen(db, tombstone.at)
    db.signals.add(Signal.ERASED)


def _note_seen(db: Session, at: int) -> None:
    facts.put(db, _SEEN_UNTIL, str(max(at, int(facts.get(db, _SEEN_UNTIL) or 0))))


def recorded(db: Session) -> list[Tombstone]:
    return [Tombstone(*row) for row in db.rows("SELECT at, kind, id FROM tombstones")]


def apply(db: Session, tombstone: Tombstone) -> None:
    kind = registry.tombstone_kinds().get(tombstone.kind)
    if kind is None:  # refusing would let one garbled line, or a downgrade, prevent every recovery
        log.warning("The erasure journal has an entry of a kind that this version cannot replay")
        return
    subject, _, part = tombstone.id.partition("/")
    values: dict[str, object] = {":id": subject, ":at": tombstone.at}
    parts = [part]
    if kind.names:
        parts = [name for (name,) in db.rows(*_bound(kind.names, values)) if digest(name) == part]
    for part, sql in itertools.product(parts, kind.statements):
        db.run(*_bound(sql, values | {":part": part}))


def _bound(sql: str, values: dict[str, object]) -> tuple[str, *tuple[object, ...]]:
    return _NAMED.sub("?", sql), *(values[name] for name in _NAMED.findall(sql))


def replay(db: Session, tombstones: Iterable[Tombstone]) -> None:
    """Repeats erasures and choices on a database that may be from before them."""
    seen_until = int(facts.get(db, _SEEN_UNTIL) or 0)
    permanent = {name for name, kind in registry.tombstone_kinds().items() if kind.permanent}
    for tombstone in sorted(tombstones):
        if tombstone.kind in permanent or tombstone.at > seen_until:
            apply(db, tombstone)
        _note_seen(db, tombstone.at)


def replay_missing(db: Session, folder: DataFolder) -> int:
    """For an engine whose table keeps every tombstone: applies those that it lacks. Returns how many."""
    journaled = read_all_journals(folder)  # first, because whatever is in it was committed before
    in_table = set(recorded(db))
    missing = journaled - in_table
    since = {_topic(each): each.at for each in sorted(missing, reverse=True)}
    # A later choice on the same topic must have the last word again.
    later = {each for each in in_table if each.at > since.get(_topic(each), each.at)}
    for tombstone in sorted(missing | later):
        apply(db, tombstone)
        _insert(db, tombstone)
    return len(missing)


def _topic(tombstone: Tombstone) -> tuple[str, str]:
    kind = registry.tombstone_kinds().get(tombstone.kind)
    return (kind and kind.undoes) or tombstone.kind, tombstone.id.partition("/")[0]


def record_journal(db: Session, folder: DataFolder) -> None:
    """Call once the journal has been replayed, so that `replay_missing` does not repeat it."""
    for tombstone in read_all_journals(folder):
        _insert(db, tombstone)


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


def read_all_journals(folder: DataFolder) -> set[Tombstone]:
    return read_journal([folder.root, *folder.backup_folders])


def write_journal(folder: DataFolder, more: Iterable[Tombstone] = ()) -> None:
    """The data folder's copy must succeed. The others catch up at the next backup."""
    with filelock.FileLock(folder.root / "erasures.lock", mode=0o600):
        entries = read_all_journals(folder).union(more)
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
