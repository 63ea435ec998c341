"""Keeps the table of tombstones and a process's journal in step. The table is the whole record."""

from storage import tombstones
from storage.folder import DataFolder
from storage.session import Session
from storage.tombstones import Tombstone

_UNDOES = {tombstones.COLLECTION_ON: tombstones.COLLECTION_OFF, tombstones.UNBLOCK: tombstones.BLOCK}


def in_journals(folder: DataFolder) -> set[Tombstone]:
    return tombstones.read_journal([folder.root, *folder.backup_folders])


def take_over(db: Session, folder: DataFolder) -> None:
    """For those that have been applied, so that no start takes them for missing."""
    for tombstone in in_journals(folder):
        tombstones.record(db, tombstone)


def make_good(db: Session, folder: DataFolder) -> int:
    """Applies what the journal has and the table lacks, as after `pg_restore`. Returns how many that was."""
    journaled = in_journals(folder)  # first, because whatever is in it was committed before
    recorded = set(tombstones.recorded(db))
    missing = journaled - recorded
    since = {_matter(each): each.at for each in sorted(missing, reverse=True)}
    # A later choice in the same matter must have the last word again.
    later = {each for each in recorded if each.at > since.get(_matter(each), each.at)}
    for tombstone in sorted(missing | later):
        tombstones.apply(db, tombstone)
        tombstones.record(db, tombstone)
    return len(missing)


def _matter(tombstone: Tombstone) -> tuple[str, str]:
    return _UNDOES.get(tombstone.kind, tombstone.kind), tombstone.id.partition("/")[0]
