"""Checks a PostgreSQL database against what its migrations make. The server does the reading."""

import contextlib
from collections import defaultdict

from storage import catalog, migrate, sqlite
from storage.errors import Damaged, UnusableDatabase
from storage.postgres import driver, server
from storage.session import Session

_INDEXES = """SELECT relname FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid WHERE indisvalid
    AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"""


def examine(url: str, *, thoroughly: bool) -> list[migrate.Migration]:
    """Returns the migrations that it lacks."""
    with driver.transaction(url, "read") as db, contextlib.closing(sqlite.scratch()) as connection:
        server.insist_on_fitness(db)
        lacking = pending(db)
        if thoroughly:
            db.run("SET LOCAL statement_timeout = 0")
            migrate.apply(model := Session(connection), applied(db))
            insist_on_tables(model, db)
            for table in sorted(catalog.tables(model)):
                db.value(f"SELECT SUM(LENGTH(CAST(whole AS TEXT))) FROM {table} AS whole")  # reads every byte
                _look_for_orphans(model, db, table)
            _check_indexes(model, db)
        return lacking


def pending(db: Session) -> list[migrate.Migration]:
    if not catalog.tables(db):
        raise UnusableDatabase("it is empty")
    insist_on_ours(db)
    return migrate.pending(db, migrate.known_migrations())


def insist_on_ours(db: Session) -> None:
    if list(catalog.columns(db, "migrations")) != ["version", "checksum"]:
        raise UnusableDatabase("it holds another program's tables; give Daykeeper a database of its own")


def applied(db: Session) -> list[migrate.Migration]:
    lacking = pending(db)
    return [migration for migration in migrate.known_migrations() if migration not in lacking]


def insist_on_tables(model: Session, db: Session) -> None:
    for table in sorted(catalog.tables(model)):
        if catalog.columns(db, table) != catalog.columns(model, table):
            raise Damaged(f"the table {table} is missing, or its columns were changed")


def _look_for_orphans(model: Session, db: Session, table: str) -> None:
    """The server prevents them, except while a dump is loaded or a replica is filled."""
    keys = defaultdict(list)
    sql = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?)'
    for number, parent, ours, theirs in model.rows(sql, table):
        keys[number, parent].append((ours, theirs))
    for (_, parent), pairs in keys.items():
        given = " AND ".join(f"child.{ours} IS NOT NULL" for ours, _ in pairs)
        same = " AND ".join(f"parent.{theirs} = child.{ours}" for ours, theirs in pairs)
        if db.value(
            f"""SELECT COUNT(*) FROM {table} AS child
            WHERE {given} AND NOT EXISTS (SELECT 1 FROM {parent} AS parent WHERE {same})"""
        ):
            raise Damaged(f"the table {table} has rows that belong to nobody")


def _check_indexes(model: Session, db: Session) -> None:
    present = {name for (name,) in db.rows(_INDEXES)}
    for name, sql in model.rows("SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql <> ''"):
        if name not in present:
            raise UnusableDatabase(f"an index is missing or invalid; make it with `{' '.join(sql.split())}`")
