"""Members' files while they pass through the data folder. Each name starts with its member's id."""

import contextlib
import errno
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from storage import files
from storage.errors import SaveFailed
from storage.folder import DataFolder

SUFFIX = ".steps"
_SCRATCH = ".scratch"
_ABANDONED_AFTER_SECONDS = 3_600


def staged_path(folder: DataFolder, user_id: int, tag: str) -> Path:
    """Returns a new path for an import that has been checked and waits to be applied."""
    return folder.imports / f"{user_id}-{tag}-{secrets.token_hex(4)}{SUFFIX}"


def staged(folder: DataFolder, user_id: int | None = None, tag: str = "*") -> list[Path]:
    """Lists the waiting imports, of one user or of all."""
    return sorted(folder.imports.glob(f"{user_id or '[0-9]*'}-{tag}-*{SUFFIX}"))


@contextlib.contextmanager
def scratch_folder(folder: DataFolder, user_id: int) -> Iterator[Path]:
    """Gives a folder that is removed after the block. A failure of the disk becomes `SaveFailed`."""
    try:
        files.make_folder(folder.imports)
        with tempfile.TemporaryDirectory(
            _SCRATCH, f"{user_id}-", folder.imports, ignore_cleanup_errors=True
        ) as name:
            yield Path(name)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EIO):
            raise
        raise SaveFailed(f"a file could not be written ({error.strerror})") from None


def discard_files_of(folder: DataFolder, user_id: int) -> None:
    for path in [*folder.imports.glob(f"{user_id}-*"), *folder.imports.glob(f".{user_id}-*")]:
        _remove(path)


def discard_leftovers(folder: DataFolder) -> None:
    """Cleans up at start. A recent partial file stays, because the command line may still be writing it."""
    for path in folder.imports.glob("*"):
        with contextlib.suppress(OSError):
            old = time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS
            if path.name.endswith(_SCRATCH) or (old and path.name.endswith(files.PARTIAL)):
                _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
