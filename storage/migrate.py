"""Numbered SQL files are the only copy of the schema. A released one is never edited."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

from storage import sqlite
from storage.errors import Damaged, UnusableDatabase
from storage.session import Session

LEDGER = """CREATE TABLE IF NOT EXISTS migrations (
    version BIGINT PRIMARY KEY,
    checksum TEXT NOT NULL
)"""


@dataclass(frozen=True)
class Migration:
    version: int
    sql: str

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.sql.encode()).hexdigest()


def known_migrations() -> list[Migration]:
    files = sorted(resources.files("storage.migrations").iterdir(), key=lambda file: file.name)
    # Reading as text evens out line endings, so a checkout on Windows has the same checksums.
    return [Migration(int(f.name[:4]), f.read_text("utf-8")) for f in files if f.name.endswith(".sql")]


def pending(session: Session, known: Sequence[Migration]) -> list[Migration]:
    """What is still to apply. Only reads, so a database that is refused stays as it was."""
    if not session.tables():
        raise Damaged("the database is empty, as a copy made without its log would be")
    if list(session.columns("migrations")) != ["version", "checksum"]:
        raise UnusableDatabase("it belongs to another program; move it away or choose another data folder")
    applied = dict(map(tuple, session.rows("SELECT version, checksum FROM migrations")))
    if applied.keys() - {migration.version for migration in known}:
        raise UnusableDatabase("a newer Daykeeper wrote it; upgrade, or restore a backup from this version")
    for migration in known:
        if applied.get(migration.version, migration.checksum) != migration.checksum:
            raise UnusableDatabase(
                f"its migration {migration.version} differs from this installation's; reinstall Daykeeper"
            )
    return [migration for migration in known if migration.version not in applied]


def apply_pending(session: Session) -> None:
    """Within the caller's one transaction, so an upgrade happens whole or not at all."""
    known = known_migrations()
    apply(session, pending(session, known) if session.tables() else known)


def apply(session: Session, migrations: Sequence[Migration]) -> None:
    for migration in migrations:
        session.run(LEDGER)
        for statement in sqlite.statements(migration.sql):
            session.run_migration(statement)
        session.run(
            "INSERT INTO migrations (version, checksum) VALUES (?, ?)", migration.version, migration.checksum
        )
