"""A data folder remembers that its data is in PostgreSQL, so that no start finds an empty or an old one.

The mark holds the installation's id, which is also among the database's facts.
"""

import secrets
from pathlib import Path

from storage import files
from storage.errors import UnusableDatabase
from storage.folder import DataFolder

INSTALLATION = "installation"  # the fact's name
SETTLED, MOVING = "on-postgres", "moving-to-postgres"


def new_id() -> str:
    return secrets.token_hex(8)


def mark(folder: DataFolder, kind: str = SETTLED) -> Path:
    return folder.root / kind


def read(folder: DataFolder, kind: str = SETTLED) -> str | None:
    try:
        return mark(folder, kind).read_text("ascii", "replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write(folder: DataFolder, installation: str, kind: str = SETTLED) -> None:
    if read(folder, kind) != installation:
        with files.replacing(mark(folder, kind)) as file:
            file.write(f"{installation}\n".encode())
    if kind == SETTLED:
        mark(folder, MOVING).unlink(missing_ok=True)


def back_on_sqlite(folder: DataFolder) -> None:
    for kind in (MOVING, SETTLED):
        mark(folder, kind).unlink(missing_ok=True)
    files.sync_folder(folder.root)


def insist_on_sqlite(folder: DataFolder) -> None:
    """For whoever is about to use the folder's SQLite file."""
    if mark(folder).exists():
        raise UnusableDatabase(
            f"The data of {folder.root} is in PostgreSQL, but DAYKEEPER_DATABASE_URL is not set. Set it "
            "again. To go back to SQLite, take a backup with it set, and `daykeeper restore` that without it."
        )
    if mark(folder, MOVING).exists():
        raise UnusableDatabase(
            "A move to PostgreSQL was cut off at its very end. Run `daykeeper move-to-postgres` again, or "
            f"delete {mark(folder, MOVING)} to stay on SQLite."
        )
