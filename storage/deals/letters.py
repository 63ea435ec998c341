"""The outbox's letters that are about a deal."""

from storage.outbox import CHANNEL, Delivered, Letter
from storage.session import Session, Signal

_OF_SERVER = "deal_id IS NOT NULL AND (SELECT server_id FROM deals WHERE id = outbox.deal_id) = ?"


def newest(db: Session, letter: Letter) -> Delivered | None:
    row = db.row(
        "SELECT channel_id, message_id FROM deal_delivered WHERE deal_id = ? AND destination = ?",
        *(letter.deal_id, letter.destination),
    )
    return Delivered(*row) if row else None


def note_delivered(db: Session, server_id: int, letter: Letter, sent: Delivered) -> None:
    key = {"deal_id": letter.deal_id, "destination": letter.destination}
    db.put("deal_delivered", key, {"server_id": server_id, **sent._asdict()})


def stuck(db: Session, server_id: int) -> int:
    return int(db.value(f"SELECT COUNT(*) FROM outbox WHERE {_OF_SERVER} AND attempts > 0", server_id))


def hurry(db: Session, server_id: int) -> None:
    db.run(f"UPDATE outbox SET retry_at = 0 WHERE {_OF_SERVER} AND attempts > 0", server_id)
    db.signals.add(Signal.OUTBOX)


def redirect(db: Session, old_channel_id: int, new_channel_id: int) -> None:
    old, new = f"{CHANNEL}:{old_channel_id}", f"{CHANNEL}:{new_channel_id}"
    last = db.value("SELECT MAX(position) FROM outbox WHERE destination = ?", new) or 0
    db.run(
        """UPDATE outbox SET destination = ?, position = position + ?
        WHERE destination = ? AND deal_id IS NOT NULL""",
        *(new, last, old),
    )


def discard(db: Session, channel_id: int) -> None:
    db.run("DELETE FROM outbox WHERE destination = ? AND deal_id IS NOT NULL", f"{CHANNEL}:{channel_id}")
