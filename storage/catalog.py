# TRANSITION: goes once its last importer has moved.
from storage.session import Session


def tables(db: Session) -> set[str]:
    return db.tables()


def columns(db: Session, table: str) -> dict[str, str]:
    return db.columns(table)
