"""The backup folders: taking, listing and thinning."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import filelock

from domain import thinning
from domain.time import DAY, HOUR, SECOND, instant, local
from storage import files, tombstones
from storage.folder import DataFolder
from storage.snapshot import Progress, quietly, write_snapshot

# A backup of PostgreSQL goes row by row, and holds one snapshot open meanwhile.
HOURLY_UP_TO, DAILY_UP_TO = 256 * 2**20, 4 * 2**30

_NAME = re.compile(r"daykeeper-(\d+)-(\d{8}T\d{6}Z)-([a-z-]+)\.db(\.gz)?")


@dataclass(frozen=True)
class Backup:
    path: Path
    number: int  # gives their order, which a clock cannot be trusted to
    taken_at: int
    reason: str
    size: int


@dataclass(frozen=True)
class Taken:
    backup: Backup
    not_copied: str | None  # why the second folder does not have it


def listed(folder: DataFolder) -> list[Backup]:
    """Newest first. One that is in both folders appears twice."""
    found = []
    for place in folder.backup_folders:
        for path in place.glob("daykeeper-*"):
            with contextlib.suppress(FileNotFoundError, ValueError):  # thinned just now, or not our name
                if match := _NAME.fullmatch(path.name):
                    taken_at = instant(datetime.fromisoformat(match[2]))
                    found.append(Backup(path, int(match[1]), taken_at, match[3], path.stat().st_size))
    return sorted(found, key=lambda backup: (-backup.number, -backup.taken_at))


def name_for(folder: DataFolder, number: int, at: int, reason: str) -> str:
    return f"daykeeper-{number:06}-{local(at, 'UTC'):%Y%m%dT%H%M%SZ}-{reason}.db{'' if folder.key else '.gz'}"


def take(folder: DataFolder, reason: str, now: int, progress: Progress = quietly) -> Taken:
    with _turn(folder):
        files.make_folder(folder.backups)
        number, at = max((backup.number for backup in listed(folder)), default=0) + 1, now - now % SECOND
        path = folder.backups / name_for(folder, number, at, reason)
        write_snapshot(folder.url or folder.database, path, progress)
        not_copied = _copy_to(folder.second_backups, path) if folder.second_backups else None
        complete_journal(folder)
        return Taken(Backup(path, number, at, reason, path.stat().st_size), not_copied)


def discard(folder: DataFolder, backup: Backup) -> None:
    """Each try of an upgrade takes its own backup, and they would fill the disk."""
    for place in folder.backup_folders:
        (place / backup.path.name).unlink(missing_ok=True)


def complete_journal(folder: DataFolder) -> None:
    """On PostgreSQL it lacks what other processes have erased."""
    tombstones.write_journal(folder, tombstones.everywhere(folder) if folder.url else ())


def is_due(size: int, newest: Backup | None, now: int) -> bool:
    """Asked each hour, for a PostgreSQL database of this size."""
    if size <= HOURLY_UP_TO:
        return True
    return size <= DAILY_UP_TO and not (newest and 0 <= now - newest.taken_at < DAY - HOUR // 2)


def thin(folder: DataFolder, now: int) -> None:
    with _turn(folder):
        everything = listed(folder)
        for place in folder.backup_folders:
            here = [backup for backup in everything if backup.path.parent == place]
            for index in thinning.to_remove([backup.taken_at for backup in here], now):
                here[index].path.unlink(missing_ok=True)
        for place in folder.root.glob("set-aside-*"):  # it can hold what has been erased since
            with contextlib.suppress(ValueError):
                at = instant(datetime.fromisoformat(place.name.removeprefix("set-aside-").rstrip("+")))
                if now - at > thinning.KEEP_WEEKLY_FOR:
                    shutil.rmtree(place, ignore_errors=True)


@contextlib.contextmanager
def _turn(folder: DataFolder) -> Iterator[None]:
    """The bot and the command line take turns, so a partial file can only be a dead one's."""
    with filelock.FileLock(folder.root / "backups.lock", mode=0o600):
        for place in folder.backup_folders:
            for leftover in place.glob(f".daykeeper-*{files.PARTIAL}*"):
                leftover.unlink(missing_ok=True)
        yield


def _copy_to(place: Path, backup: Path) -> str | None:
    try:
        # Not its parents: where a drive is not mounted, the copy would land on this disk unnoticed.
        place.mkdir(mode=0o700, exist_ok=True)
        with backup.open("rb") as source, files.replacing(place / backup.name) as copy:
            shutil.copyfileobj(source, copy)
    except OSError as error:
        return f"{place}: {error.strerror}"
    return None
