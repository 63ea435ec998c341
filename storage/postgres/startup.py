"""Makes a PostgreSQL database fit to open."""

from storage import catalog, migrate, peers
from storage.errors import UnusableDatabase
from storage.postgres import driver
from storage.startup import Prepared

_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(2, 0)"


def prepare(url: str) -> Prepared:
    with driver.transaction(url, "write") as db:
        db.run(_ONE_AT_A_TIME)
        fresh = not catalog.tables(db)
        if not fresh and migrate.pending(db, migrate.known_migrations()) and peers.living(db):
            raise UnusableDatabase("An older Daykeeper is using this database; stop every process first.")
        migrate.apply_pending(db)
    return Prepared(created=fresh)
