"""The time zone that was last offered because a source's device keeps it."""

from storage.session import Session


def last_offered(db: Session, source_id: str) -> str:
    return db.value("SELECT offered_zone FROM sources WHERE id = ?", source_id) or ""


def note_offered(db: Session, source_id: str, zone: str) -> None:
    db.run("UPDATE sources SET offered_zone = ? WHERE id = ?", zone, source_id)
