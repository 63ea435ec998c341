"""What Daykeeper needs of a PostgreSQL server, and the turn that whoever changes its tables must take."""

from storage import peers
from storage.errors import UnusableDatabase
from storage.lock import AlreadyRunning
from storage.session import Session

OLDEST = 14

_UNSAFE_WHEN_OFF = ("fsync", "full_page_writes")


def insist_on_fitness(db: Session) -> None:
    if (version := int(_setting(db, "server_version_num")) // 10_000) < OLDEST:
        raise UnusableDatabase(f"the server is version {version}, and Daykeeper needs {OLDEST} or newer")
    if (encoding := _setting(db, "server_encoding")) != "UTF8":
        raise UnusableDatabase(
            f"its encoding is {encoding}; make one with `createdb --encoding UTF8 --template template0`"
        )


def insist_on_right_to_create(db: Session) -> None:
    if not db.value("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        raise UnusableDatabase("this user may not create tables in it; make them the database's owner")


def insist_on_being_alone(db: Session) -> None:
    if living := len(peers.living(db)):
        raise AlreadyRunning(
            f"Daykeeper is already running on this database (processes: {living}); stop every one first."
        )


def take_turn(db: Session) -> None:
    """Until the transaction ends. Behind a long restore it fails as `Unavailable`, so that a start waits."""
    insist_on_fitness(db)
    db.run("SET LOCAL lock_timeout = '5s'; SELECT pg_advisory_xact_lock(2, 0); SET LOCAL lock_timeout = 0")
    db.run("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")


def warnings(db: Session) -> list[str]:
    return [
        f"PostgreSQL runs with {name} off, so a power cut can lose or damage what was saved; turn it on."
        for name in _UNSAFE_WHEN_OFF
        if _setting(db, name) == "off"
    ]


def size(db: Session) -> int:
    """Of the rows that a backup copies: without indexes, and without the search index."""
    return int(
        db.value(
            """SELECT COALESCE(SUM(pg_table_size(oid)), 0) FROM pg_class WHERE relkind = 'r'
            AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
            AND NOT starts_with(relname, 'search_')"""
        )
    )


def _setting(db: Session, name: str) -> str:
    return str(db.value("SELECT current_setting(?)", name))
