from domain.sources import Failure, Source, SourceKind, no_token
from storage.session import Row, Session


def _source(row: Row) -> Source:
    return Source(
        *(row["id"], row["member_id"], row["name"], SourceKind(row["kind"]), row["created_at"]),
        heard_at=row["heard_at"],
        failure=Failure(row["error_at"], row["error"]) if row["error_at"] else None,
        login=row["login"],
        webhook_id=row["webhook_id"],
        channel_id=row["channel_id"],
        read_until=row["read_until"],
    )


def get(db: Session, source_id: str) -> Source | None:
    row = db.row("SELECT * FROM sources WHERE id = ?", source_id)
    return _source(row) if row else None


def by_token(db: Session, token_hash: str) -> Source | None:
    row = db.row("SELECT * FROM sources WHERE token_hash = ?", token_hash)
    return _source(row) if row else None


def of_member(db: Session, member_id: int) -> list[Source]:
    rows = db.rows("SELECT * FROM sources WHERE member_id = ? ORDER BY created_at, name", member_id)
    return [_source(row) for row in rows]


def of_webhook(db: Session, webhook_id: int) -> list[Source]:
    return [_source(row) for row in db.rows("SELECT * FROM sources WHERE webhook_id = ?", webhook_id)]


def paired_ids(db: Session) -> list[str]:
    return [source_id for (source_id,) in db.rows("SELECT id FROM sources WHERE webhook_id > 0")]


def signing_secret(db: Session, source_id: str) -> str:
    return db.value("SELECT secret FROM sources WHERE id = ?", source_id) or ""


def add(db: Session, source: Source, token_hash: str, secret: str = "") -> None:
    db.run(
        """INSERT INTO sources (id, member_id, name, kind, token_hash, created_at, login, secret)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        *(source.id, source.member_id, source.name, source.kind.value, token_hash, source.created_at),
        *(source.login, secret),
    )


def remove(db: Session, source_id: str) -> None:
    db.run("DELETE FROM sources WHERE id = ?", source_id)


def note_heard(db: Session, source_id: str, now: int) -> None:
    db.run("UPDATE sources SET heard_at = ? WHERE id = ?", now, source_id)


def note_failure(db: Session, source_id: str, failure: Failure) -> None:
    db.run("UPDATE sources SET error_at = ?, error = ? WHERE id = ?", *failure, source_id)


def set_login(db: Session, source_id: str, login: str) -> None:
    db.run("UPDATE sources SET login = ? WHERE id = ?", login, source_id)


def pair(db: Session, source_id: str, webhook_id: int, channel_id: int, message_id: int) -> bool:
    """Uses the pairing code up. False where it was used up already."""
    changed = db.run(
        """UPDATE sources SET webhook_id = ?, channel_id = ?, read_until = ?, token_hash = ?
        WHERE id = ? AND webhook_id IS NULL""",
        *(webhook_id, channel_id, message_id, no_token(source_id), source_id),
    )
    return changed == 1


def note_read(db: Session, source_id: str, message_id: int) -> None:
    db.run(
        "UPDATE sources SET read_until = ? WHERE id = ? AND read_until < ?", message_id, source_id, message_id
    )
