"""Whose each table is, and what becomes of it in an export. The search index is not among these."""

from collections import Counter

from storage import catalog
from storage.session import Session

EXPORTED = (
    "members",
    "sources",
    "audit",
    "rules",
    "breaks",
    "days",
    "intervals",
    "spans",
    "span_packs",
    "upload_slices",
    "moods",
    "mood_log",
    "mood_snapshots",
    "chat_turns",
    "memories",
    "memory_mentions",
    "reminders",
    "world_earnings",
    "checkpoints",
    "worlds",
    "explored_zones",
    "zone_modifiers",
    "discoveries",
    "behaviour_points",
    "overrides",
    "preferences",
    "device_reports",
    "lifetime_totals",
    "tasks",
    "sprints",
    "nudges",
    "arbiters",
    "room_choices",
    "board_entries",
    "board_strikes",
    "self_reported",
)
# These can be worked out again from what is exported.
DERIVED = ("stale_quarters", "world_rests", "habit_profiles", "devices")
OPERATIONAL = (
    "conversations",
    "model_tasks",
    "model_calls",
    "allowances",
    "imports",
    "inbox",
    "outbox",
    "delivered",
    "jobs",
    "memory_counts",
    "habit_resets",
    "stays",
)
PERSONAL = (*EXPORTED, *DERIVED, *OPERATIONAL)

# A creator need not be a member: `deals/erasure.py` says what goes when they ask.
OF_DEALS = (
    "campaigns",
    "deal_delivered",
    "deal_entries",
    "deal_errands",
    "deal_setups",
    "deals",
    "prospects",
    "server_tokens",
)
# These go when the bot leaves a server. A leaderboard's also go with their member.
OF_A_SERVER = ("board_entries", "board_strikes", "rooms", "server_chat", "servers", *OF_DEALS)
# A block is the operator's record, and outlasts an erasure on purpose.
IMPERSONAL = ("blocked", "facts", "migrations", "tombstones")


def plain(db: Session) -> list[str]:
    """The personal tables that are not declared here. The search index is nobody's to export."""
    undeclared = catalog.tables(db).difference(PERSONAL, OF_A_SERVER, IMPERSONAL)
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
        sql = f"SELECT {owner}, SUM({_bytes(db, table)}) FROM {table} WHERE {owner} IS NOT NULL GROUP BY 1"
        for member_id, size in db.stream(sql):
            totals[member_id] += size
    return totals


def owner_column(table: str) -> str:
    return "id" if table == "members" else "member_id"


def _bytes(db: Session, table: str) -> str:
    columns = catalog.columns(db, table).items()
    return " + ".join(f"COALESCE(LENGTH({name}), 0)" if kind == "TEXT" else "8" for name, kind in columns)
