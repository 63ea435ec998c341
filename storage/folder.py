"""Where everything is in the data folder."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from storage.session import Session
from storage.sqlite import DatabaseFile


@dataclass(frozen=True)
class DataFolder:
    root: Path
    key: str | None = field(default=None, repr=False)
    second_backups: Path | None = None
    url: str | None = field(default=None, repr=False)  # of PostgreSQL, which then takes the file's place

    def transaction(self, mode: Literal["read", "write"]) -> AbstractContextManager[Session]:
        """On whichever database is in use. The running bot goes through `Database`."""
        if not self.url:
            return self.database.transaction(mode)
        from storage.postgres import driver

        return driver.transaction(self.url, mode)

    @property
    def database(self) -> DatabaseFile:
        return self.file(self.root / "daykeeper.db")

    @property
    def database_name(self) -> str:
        """For messages. PostgreSQL's address may hold a password."""
        return "the PostgreSQL database" if self.url else str(self.database.path)

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def backup_folders(self) -> list[Path]:
        return [self.backups, *([self.second_backups] if self.second_backups else [])]

    @property
    def imports(self) -> Path:
        return self.root / "imports"

    @property
    def mood_figures(self) -> Path:
        return self.root / "mood.yaml"

    @property
    def key_check(self) -> DatabaseFile:
        """An empty database under the same key. It tells a wrong key from a damaged file."""
        return self.file(self.root / "key-check")

    @property
    def suspect_mark(self) -> Path:
        """Makes the next start check the whole database, however large."""
        return self.root / "check-at-start"

    def working_copy(self, purpose: str) -> DatabaseFile:
        """For whoever holds the instance lock."""
        return self.file(self.root / f".working-{purpose}.db")

    def discard_working_copies(self) -> None:
        """A killed restore or conversion leaves them, unencrypted perhaps, and out of an erasure's reach."""
        for path in self.root.glob(".*working-*.db*"):
            path.unlink(missing_ok=True)

    def file(self, path: Path) -> DatabaseFile:
        return DatabaseFile(path, self.key)
