"""Tells that the database is as a clean stop left it, so that the next start need not read every page.

A kill, a power cut, a copy, a restore and a write by any program all break the seal.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from storage.folder import DataFolder


@contextlib.contextmanager
def afterwards(folder: DataFolder) -> Iterator[None]:
    """Around the time in which the database is open. The instance lock must be held."""
    with contextlib.suppress(OSError):
        _place(folder).unlink(missing_ok=True)
    yield
    # It is not synced: one that is lost or torn costs only a check.
    with contextlib.suppress(OSError):
        _place(folder).write_text(_imprint(folder), "ascii")


def is_intact(folder: DataFolder) -> bool:
    try:
        return not folder.database.log.exists() and _place(folder).read_bytes() == _imprint(folder).encode()
    except OSError:
        return False


def _place(folder: DataFolder) -> Path:
    return folder.root / "stopped-cleanly"


def _imprint(folder: DataFolder) -> str:
    status = folder.database.path.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
