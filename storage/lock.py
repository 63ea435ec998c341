"""Discord lets two processes hold the same shard, so the data folder decides who runs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from storage.errors import StorageError


class AlreadyRunning(StorageError):
    pass


class ShardTaken(AlreadyRunning):
    """By a process with another data folder, on the same PostgreSQL database."""


@contextlib.contextmanager
def instance_lock(data_dir: Path, wait_seconds: float = 0, advice: str = "stop it first") -> Iterator[None]:
    """A file of its own: closing any descriptor on the database would drop SQLite's locks."""
    lock = filelock.FileLock(data_dir / "daykeeper.lock", timeout=wait_seconds, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise AlreadyRunning(f"Daykeeper is already running on {data_dir}; {advice}.") from None
    try:
        yield
    finally:
        lock.release()


def is_running(data_dir: Path) -> bool:
    try:
        with instance_lock(data_dir):
            return False
    except AlreadyRunning:
        return True
