"""The search index's tables on SQLite. They are derived, so no migration makes them.

They are made with the first memory. Triggers note whatever is deleted or reworded, by whatever means.
"""

import zlib

from domain.recall import words
from storage.memory import plain_index
from storage.session import Session
from storage.sqlite import DAMAGE, fault

# Forgetting rewrites a whole FTS5 table, so the members are spread over many.
SHARDS = 64

_TABLES = (
    # A row outlives its member until their words are swept. Memories up to the two marks have been done.
    """CREATE TABLE search_members (
        slot INTEGER PRIMARY KEY,
        member_id BIGINT UNIQUE REFERENCES members (id) ON DELETE SET NULL,
        indexed_until BIGINT NOT NULL DEFAULT 0,
        embedded_until BIGINT NOT NULL DEFAULT 0)""",
    plain_index.UNEMBEDDED,
    "CREATE TABLE search_stale (slot BIGINT, memory_id BIGINT, PRIMARY KEY (slot, memory_id)) WITHOUT ROWID",
    """CREATE TABLE search_vectors (
        member_id BIGINT NOT NULL, memory_id BIGINT NOT NULL, vector BLOB NOT NULL,
        PRIMARY KEY (member_id, memory_id))""",
    "CREATE TABLE search_model (name TEXT NOT NULL)",
)
_OUT_OF_DATE = """
    INSERT INTO search_stale SELECT slot, old.id FROM search_members
        WHERE member_id = old.member_id AND old.id <= indexed_until ON CONFLICT DO NOTHING;
    DELETE FROM search_vectors WHERE member_id = old.member_id AND memory_id = old.id;"""
_TRIGGERS = {
    "deleted": f"AFTER DELETE ON memories BEGIN {_OUT_OF_DATE} END",
    "reworded": f"""AFTER UPDATE OF text ON memories BEGIN {_OUT_OF_DATE}
        UPDATE search_members SET embedded_until = old.id - 1
            WHERE member_id = old.member_id AND embedded_until >= old.id; END""",
}
# Only which memories hold a term is kept: no text, positions or lengths.
_SHARD = f"""fts5(terms, content='', detail=none, columnsize=0,
    tokenize="ascii tokenchars '_{"".join(words.ENDINGS)}'")"""
# The triggers carry it in their names, so an index that has lost them counts as outdated too.
_VERSION = f"{zlib.crc32(repr((words.VERSION, SHARDS, _TABLES, _TRIGGERS, _SHARD)).encode()):x}"


def exists(db: Session) -> bool:
    return db.on_postgres or bool(db.value("SELECT 1 FROM sqlite_master WHERE name GLOB 'search_*'"))


def is_current(db: Session) -> bool:
    if db.on_postgres:  # every start sees to that
        return True
    found = db.value("SELECT COUNT(*) FROM sqlite_master WHERE name GLOB ?", f"search_*_{_VERSION}")
    return bool(found == len(_TRIGGERS))


def make_current(db: Session) -> None:
    if not is_current(db):
        discard(db)
        for table in _TABLES:
            db.run(table)
        for name, trigger in _TRIGGERS.items():
            db.run(f"CREATE TRIGGER search_{name}_{_VERSION} {trigger}")


def discard(db: Session) -> None:
    """An FTS5 table goes before the plain tables that it keeps for itself."""
    if db.on_postgres:
        plain_index.empty(db)
        return
    for kind, name in db.rows(
        """SELECT type, name FROM sqlite_master WHERE name GLOB 'search_*' AND type IN ('table', 'trigger')
        ORDER BY rootpage"""
    ):
        try:
            db.run(f"DROP {kind} IF EXISTS {name}")
        except Exception as error:
            if fault(error) != DAMAGE or not name.removeprefix("search_").isdigit():
                raise
            # FTS5 cannot drop a table whose list of segments is garbled, so it is given an empty one.
            db.run(f"UPDATE {name}_data SET block = zeroblob(7) WHERE id = 10")
            db.run(f"DROP TABLE {name}")


def shard(slot: int) -> str:
    return f"search_{slot % SHARDS}"


def make_shard(db: Session, slot: int) -> None:
    table = shard(slot)
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING {_SHARD}")
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table}_terms USING fts5vocab({table}, row)")
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table}_holders USING fts5vocab({table}, instance)")


def prefix(slot: int) -> str:
    """Every term begins with its member's, so a search reads nothing of anyone else."""
    return f"{slot}_"


def first_row(slot: int) -> int:
    """A memory's row in the shard is this plus its id."""
    return slot << 32


def term_range(start: str) -> tuple[str, str]:
    return start, start + "\U0010ffff"
