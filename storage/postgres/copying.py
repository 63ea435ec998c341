"""Copies every row between SQLite and PostgreSQL, and reads it back before anything is committed."""

import graphlib
import hashlib
import select
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from psycopg.rows import tuple_row

from storage import catalog, files, migrate
from storage.errors import StorageError, UnusableDatabase
from storage.postgres import driver, soundness
from storage.postgres.driver import BulkSession
from storage.session import Session
from storage.snapshot import Progress
from storage.sqlite import DatabaseFile

Values = tuple[Any, ...]
Write = Callable[["Table", Iterable[Values]], None]

_ROWS_A_TICK, _ROWS_A_FLUSH = 5_000, 200
_TYPES = {"BIGINT": "int8", "DOUBLE PRECISION": "float8", "TEXT": "text"}
_EXACT_FLOATS = "SET LOCAL extra_float_digits = 3"


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, str]

    @property
    def names(self) -> str:
        return ", ".join(self.columns)

    @property
    def select(self) -> str:
        return f"SELECT {self.names} FROM {self.name}"


@dataclass
class _Tally:
    """The digest is a sum, because the two databases give the rows in different orders."""

    rows: int = 0
    digest: int = 0

    def add(self, row: Values) -> None:
        plain = [value + 0.0 if type(value) is float else value for value in row]  # SQLite has no -0.0
        self.rows += 1
        self.digest += int.from_bytes(hashlib.blake2b(ascii(plain).encode(), digest_size=16).digest())


def tables_of(file: Session) -> list[Table]:
    """Each after those that it refers to. The search index is derived, and is built again."""
    names = sorted(name for name in catalog.tables(file) if not name.startswith(("search_", "sqlite_")))
    sql = 'SELECT "table" FROM pragma_foreign_key_list(?)'
    parents = {name: {parent for (parent,) in file.rows(sql, name)} - {name} for name in names}
    order = graphlib.TopologicalSorter(parents).static_order()
    return [Table(name, catalog.columns(file, name)) for name in order]


def into_postgres(file: Session, db: BulkSession, progress: Progress) -> dict[str, int]:
    """In place of the rows that are there. Both have the present schema. Returns each table's count."""
    tables = tables_of(file)
    for table in tables:
        if table.columns != catalog.columns(db, table.name):
            raise UnusableDatabase(f"the table {table.name} is not as Daykeeper makes it")

    def write(table: Table, rows: Iterable[Values]) -> None:
        sql = f"COPY {table.name} ({table.names}) FROM STDIN (FORMAT BINARY)"
        try:
            with db.raw.cursor(row_factory=tuple_row) as cursor, cursor.copy(sql) as copy:
                copy.set_types([_TYPES[kind] for kind in table.columns.values()])
                for number, row in enumerate(rows):
                    copy.write_row(row)
                    # Not every version of the driver limits what it keeps for a slow server.
                    while number % _ROWS_A_FLUSH == 0 and db.raw.pgconn.flush():
                        select.select([], [db.raw.fileno()], [], 1)
        except driver.Error as error:
            if driver.fault(error):
                raise
            # Only the error's name, because its text quotes the row.
            cause = " in ".join(filter(None, [type(error).__name__, error.diag.column_name]))
            raise UnusableDatabase(f"PostgreSQL refuses a row of {table.name} ({cause})") from error
        db.run(f"ANALYZE {table.name}")

    db.run(_EXACT_FLOATS)
    db.run(f"TRUNCATE {', '.join(table.name for table in tables)}")
    return _copy(tables, file, db, write, progress)


def into_file(url: str, target: DatabaseFile, progress: Progress) -> None:
    """From one snapshot, with the schema that the database has, which may be an older one."""
    target.discard()
    files.create_private(target.path).close()
    with driver.transaction(url, "read") as db, target.opened("write") as connection:
        # Before the snapshot, which would see the tables empty if a restore then came between.
        db.run("LOCK TABLE migrations IN ACCESS SHARE MODE")
        db.run(f"{_EXACT_FLOATS}; SET LOCAL statement_timeout = 0")
        file = Session(connection)
        for pragma in ("journal_mode = OFF", "synchronous = OFF", "foreign_keys = OFF"):
            file.run(f"PRAGMA {pragma}")  # the caller checks the whole file, and syncs it
        file.run("BEGIN")
        migrate.apply(file, soundness.applied(db))
        soundness.insist_on_tables(file, db)

        def write(table: Table, rows: Iterable[Values]) -> None:
            file.run(f"DELETE FROM {table.name}")
            file.run_many(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})", rows)

        _copy(tables_of(file), db, file, write, progress)
        file.run("COMMIT")


def _copy(
    tables: list[Table], source: Session, target: Session, write: Write, progress: Progress
) -> dict[str, int]:
    counts = {table.name: source.value(f"SELECT COUNT(*) FROM {table.name}") for table in tables}
    total, done = max(1, sum(counts.values())), {"Copying": 0, "Comparing": 0}

    def tallied(stage: str, rows: Iterable[Values], tally: _Tally) -> Iterator[Values]:
        for row in rows:
            if done[stage] % _ROWS_A_TICK == 0:
                progress(stage, done[stage] / total)
            done[stage] += 1
            tally.add(row)
            yield row

    sent = {table.name: _Tally() for table in tables}
    for table in tables:
        rows = map(_without_nul, source.stream(table.select))
        write(table, tallied("Copying", rows, sent[table.name]))
    for table in tables:
        arrived = _Tally()
        for _ in tallied("Comparing", target.stream(table.select), arrived):
            pass
        if arrived != sent[table.name] or arrived.rows != counts[table.name]:
            raise StorageError(f"the table {table.name} did not read back as it was written")
    return counts


def _without_nul(row: Values) -> Values:
    """`misfits` has told of these, and reading has replaced bytes that are no UTF-8 in the same way."""
    return tuple([value.replace("\0", "\ufffd") if type(value) is str else value for value in row])
