"""What forgetting removes. The same statements run again when an older database is restored."""

from collections.abc import Iterable

from domain.chat.turns import Turn
from storage.chat import BLANK_TURNS
from storage.registry import declare_tombstone
from storage.session import Session, Signal

_MEMBER, _NUMBER = "CAST(:id AS BIGINT)", "CAST(:part AS BIGINT)"
# After a restore its number may have gone to a newer memory.
_IT = f"member_id = {_MEMBER} AND id = {_NUMBER} AND saved_at <= :at"
_TURNS = f"""SELECT turn_at FROM memory_mentions
    WHERE member_id = {_MEMBER} AND memory_id = (SELECT id FROM memories WHERE {_IT})"""
# Its id is "MEMBER/MEMORY".
MEMORY = declare_tombstone(
    "memory",
    f"""UPDATE mood_log SET message = '' WHERE member_id = {_MEMBER} AND message <> ''
    AND at >= (SELECT MIN(turn_at) - 1000 FROM ({_TURNS}) AS turns)
    AND message IN (SELECT said FROM chat_turns WHERE member_id = {_MEMBER} AND at IN ({_TURNS}))""",
    f"{BLANK_TURNS} WHERE member_id = {_MEMBER} AND at IN ({_TURNS})",
    # The fact that it had replaced holds again.
    f"""UPDATE memories SET superseded = 0 WHERE member_id = {_MEMBER} AND id = (
        SELECT id FROM memories WHERE member_id = {_MEMBER} AND id <> {_NUMBER} AND topic <> ''
        AND topic = (SELECT topic FROM memories WHERE {_IT}) ORDER BY at DESC, id DESC LIMIT 1)""",
    f"DELETE FROM memories WHERE {_IT}",
    permanent=True,
)


def blank_turns(db: Session, member_id: int, turns: Iterable[Turn]) -> None:
    """For chat that never became a memory."""
    for turn in turns:
        db.run(f"{BLANK_TURNS} WHERE member_id = ? AND at = ?", member_id, turn.at)
        db.run(
            "UPDATE mood_log SET message = '' WHERE member_id = ? AND at BETWEEN ? AND ? AND message = ?",
            *(member_id, turn.at - 1000, turn.at, turn.said),
        )
    db.signals.add(Signal.ERASED)


def mention(db: Session, member_id: int, memory_id: int, turn_at: int) -> None:
    db.run(
        "INSERT INTO memory_mentions (member_id, memory_id, turn_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        *(member_id, memory_id, turn_at),
    )


def mentions(db: Session, member_id: int, memory_id: int) -> list[int]:
    sql = "SELECT turn_at FROM memory_mentions WHERE member_id = ? AND memory_id = ? ORDER BY turn_at"
    return [at for (at,) in db.rows(sql, member_id, memory_id)]


def mentioning_since(db: Session, member_id: int, since: int) -> set[int]:
    """The turns that hold any memory."""
    sql = "SELECT turn_at FROM memory_mentions WHERE member_id = ? AND turn_at >= ?"
    return {at for (at,) in db.rows(sql, member_id, since)}


def expire_mentions(db: Session, before: int) -> None:
    db.run("DELETE FROM memory_mentions WHERE turn_at < ?", before)
