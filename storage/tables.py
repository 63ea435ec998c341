"""Whose each table is, and what becomes of it in an export."""

from collections import Counter

from storage import catalog
from storage.deals import tables as deals
from storage.habits import tables as habits
from storage.memory import tables as memory
from storage.nudges import tables as nudges
from storage.reminders import tables as reminders
from storage.roles import Role
from storage.rooms import tables as rooms
from storage.senders import tables as senders
from storage.session import Session
from storage.world import tables as world

PERSONAL = {
    "members": Role.EXPORTED,
    "sources": Role.EXPORTED,
    "audit": Role.EXPORTED,
    "rules": Role.EXPORTED,
    "breaks": Role.EXPORTED,
    "days": Role.EXPORTED,
    "intervals": Role.EXPORTED,
    "spans": Role.EXPORTED,
    "span_packs": Role.EXPORTED,
    "upload_slices": Role.EXPORTED,
    "moods": Role.EXPORTED,
    "mood_log": Role.EXPORTED,
    "mood_snapshots": Role.EXPORTED,
    "chat_turns": Role.EXPORTED,
    "conversations": Role.OPERATIONAL,
    "model_tasks": Role.OPERATIONAL,
    "model_calls": Role.OPERATIONAL,
    "stale_quarters": Role.DERIVED,
    "allowances": Role.OPERATIONAL,
    "imports": Role.OPERATIONAL,
    "inbox": Role.OPERATIONAL,
    "outbox": Role.OPERATIONAL,
    "delivered": Role.OPERATIONAL,
    "jobs": Role.OPERATIONAL,
    **memory.PERSONAL,
    **reminders.PERSONAL,
    **world.PERSONAL,
    **habits.PERSONAL,
    **nudges.PERSONAL,
    **deals.PERSONAL,
    **rooms.PERSONAL,
    **senders.PERSONAL,
}
# These hang off a server, and go when the bot leaves it.
OF_A_SERVER = {"servers", "server_chat", *deals.OF_A_SERVER, *rooms.OF_A_SERVER, *senders.OF_A_SERVER}
# These hang off no member. A block is the operator's record, and outlasts an erasure on purpose.
IMPERSONAL = {"migrations", "facts", "tombstones", "blocked"}


def plain(db: Session) -> list[str]:
    """The personal tables that are not declared here. The search index is nobody's to export."""
    undeclared = catalog.tables(db) - PERSONAL.keys() - OF_A_SERVER - IMPERSONAL
    ours = (table for table in sorted(undeclared) if not table.startswith("search_"))
    return [table for table in ours if "member_id" in catalog.columns(db, table)]


def sizes(db: Session, member_id: int) -> dict[str, tuple[int, int]]:
    """Rows and about how many bytes, for each table that holds any of this member's."""
    measured = {
        table: db.rows(
            f"SELECT COUNT(*), SUM({_bytes(db, table)}) FROM {table} WHERE {owner_column(table)} = ?",
            member_id,
        )[0]
        for table in (*PERSONAL, *plain(db))
    }
    found = {table: (rows, size) for table, (rows, size) in measured.items() if rows}
    if packs := found.pop("span_packs", None):  # to a member, these are spans like the others
        packed = db.value("SELECT SUM(how_many) FROM span_packs WHERE member_id = ?", member_id)
        loose, size = found.get("spans", (0, 0))
        found["spans"] = loose + packed, size + packs[1]
    return found


def bytes_by_member(db: Session) -> Counter[int]:
    """Reads every table through."""
    totals: Counter[int] = Counter()
    for table in (*PERSONAL, *plain(db)):
        owner = owner_column(table)
        for member_id, size in db.stream(
            f"SELECT {owner}, SUM({_bytes(db, table)}) FROM {table} WHERE {owner} IS NOT "
            f"NULL GROUP BY {owner}"
        ):
            totals[member_id] += size
    return totals


def owner_column(table: str) -> str:
    return "id" if table == "members" else "member_id"


def _bytes(db: Session, table: str) -> str:
    columns = catalog.columns(db, table).items()
    return " + ".join(f"COALESCE(LENGTH({name}), 0)" if kind == "TEXT" else "8" for name, kind in columns)
