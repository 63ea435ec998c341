"""The search index on SQLite, in FTS5 tables. They are derived, so no migration makes them.

They are made with the first memory. Triggers note whatever is deleted or reworded, by whatever means.
"""

import zlib
from collections.abc import Iterable

from domain.memory import words
from storage.errors import DAMAGE, DamagedIndex
from storage.session import Row, Session
from storage.sqlite import fault

# Forgetting rewrites a whole FTS5 table, so the members are spread over many.
SHARDS = 64

UNEMBEDDED = (
    "CREATE INDEX search_unembedded ON search_members (member_id) WHERE embedded_until < indexed_until"
)
_TABLES = (
    # A row outlives its member until their words are swept. Memories up to the two marks have been done.
    """CREATE TABLE search_members (
        slot INTEGER PRIMARY KEY,
        member_id BIGINT UNIQUE REFERENCES members (id) ON DELETE SET NULL,
        indexed_until BIGINT NOT NULL DEFAULT 0,
        embedded_until BIGINT NOT NULL DEFAULT 0)""",
    UNEMBEDDED,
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
# Any change above rebuilds every index.
# The triggers carry the version in their names, so an index that has lost them counts as outdated too.
_VERSION = f"{zlib.crc32(repr((words.VERSION, SHARDS, _TABLES, _TRIGGERS, _SHARD)).encode()):x}"


class FtsIndex:
    """Implements `index.SearchIndex`. A member's slot decides their table and their rows in it."""

    cost = 1

    def __init__(self, db: Session) -> None:
        self._db = db

    def exists(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM sqlite_master WHERE name GLOB 'search_*'"))

    def is_current(self) -> bool:
        found = self._db.value("SELECT COUNT(*) FROM sqlite_master WHERE name GLOB ?", f"search_*_{_VERSION}")
        return bool(found == len(_TRIGGERS))

    def make_current(self) -> None:
        if not self.is_current():
            self.discard()
            for table in _TABLES:
                self._db.run(table)
            for name, trigger in _TRIGGERS.items():
                self._db.run(f"CREATE TRIGGER search_{name}_{_VERSION} {trigger}")

    def discard(self) -> None:
        """Drops the index. An FTS5 table goes before the plain tables that it keeps for itself."""
        for kind, name in self._db.rows(
            """SELECT type, name FROM sqlite_master
            WHERE name GLOB 'search_*' AND type IN ('table', 'trigger') ORDER BY rootpage"""
        ):
            try:
                self._db.run(f"DROP {kind} IF EXISTS {name}")
            except Exception as error:
                if fault(error) != DAMAGE or not name.removeprefix("search_").isdigit():
                    raise
                # FTS5 cannot drop a table whose list of segments is garbled, so it is given an empty one.
                self._db.run(f"UPDATE {name}_data SET block = zeroblob(7) WHERE id = 10")
                self._db.run(f"DROP TABLE {name}")

    def sweep(self) -> None:
        """Takes the words of whatever was deleted or reworded out of the index's pages."""
        if not self.is_current():
            self.discard()
            return
        stale = self._db.rows(
            """SELECT slot, member_id FROM search_members WHERE member_id IS NULL
            UNION SELECT slot, member_id FROM search_members WHERE slot IN (SELECT slot FROM search_stale)"""
        )
        if not stale:
            return
        slots = self._db.rows("SELECT slot FROM search_members WHERE member_id IS NOT NULL")
        in_use = {shard(slot) for (slot,) in slots}
        for slot, member_id in stale:
            if (table := shard(slot)) not in in_use:
                self._db.run(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
                continue
            _remove(self._db, slot, everything=member_id is None)
            reworded = """SELECT id, text FROM memories WHERE member_id = ?
                AND id IN (SELECT memory_id FROM search_stale WHERE slot = ?) ORDER BY id"""
            _insert(self._db, slot, self._db.rows(reworded, member_id, slot))
        # FTS5 deletes by adding a note that repeats the words. Both go only when its segments are merged.
        for table in {shard(slot) for slot, _ in stale}:
            self._db.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self._db.run("DELETE FROM search_stale")
        self._db.run("DELETE FROM search_members WHERE member_id IS NULL")

    def insert(self, member_id: int, entry: Row | None, texts: Iterable[tuple[int, str]]) -> None:
        _insert(self._db, entry["slot"] if entry else _assign_slot(self._db, member_id), texts)

    def reword(self, member_id: int, memory_id: int, text: str) -> None:
        """Does nothing: a trigger has noted it, and `sweep` swaps the words before anyone is answered."""

    def terms_between(self, entry: Row, first: str, last: str) -> list[str]:
        own = _prefix(entry["slot"])
        sql = f"SELECT term FROM {shard(entry['slot'])}_terms WHERE term >= ? AND term <= ?"
        return [term[len(own) :] for (term,) in self._rows(sql, own + first, own + last)]

    def holders(self, entry: Row, term: str) -> list[int]:
        slot = entry["slot"]
        sql = f"SELECT doc - ? FROM {shard(slot)}_holders WHERE term = ?"
        return [memory_id for (memory_id,) in self._rows(sql, _first_row(slot), _prefix(slot) + term)]

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            return self._db.rows(sql, *parameters)
        except Exception as error:
            if fault(error) == DAMAGE:
                raise DamagedIndex(DAMAGE) from error
            raise


def shard(slot: int) -> str:
    return f"search_{slot % SHARDS}"


def term_range(start: str) -> tuple[str, str]:
    """Returns the bounds of all terms that begin with `start`."""
    return start, start + "\U0010ffff"


def _prefix(slot: int) -> str:
    """Every term begins with its member's prefix, so a search reads nothing of anyone else's."""
    return f"{slot}_"


def _first_row(slot: int) -> int:
    """A memory's row in the shard is this plus its id."""
    return slot << 32


def _assign_slot(db: Session, member_id: int) -> int:
    db.run("INSERT INTO search_members (member_id) VALUES (?)", member_id)
    slot: int = db.value("SELECT slot FROM search_members WHERE member_id = ?", member_id)
    table = shard(slot)
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING {_SHARD}")
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table}_terms USING fts5vocab({table}, row)")
    db.run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table}_holders USING fts5vocab({table}, instance)")
    return slot


def _insert(db: Session, slot: int, texts: Iterable[tuple[int, str]]) -> None:
    own, first = _prefix(slot), _first_row(slot)
    rows = [
        (first + memory_id, own + f" {own}".join(terms))
        for memory_id, text in texts
        if (terms := words.terms_of(str(text)))
    ]
    db.run_many(f"INSERT INTO {shard(slot)} (rowid, terms) VALUES (?, ?)", rows)


def _remove(db: Session, slot: int, everything: bool) -> None:
    """FTS5 must be told a row's terms to delete it. The text is gone, so they are read from the index."""
    table, first = shard(slot), _first_row(slot)
    stale = f"AND doc IN (SELECT {first} + memory_id FROM search_stale WHERE slot = {slot})"
    rows = db.rows(
        f"""SELECT doc, GROUP_CONCAT(term, ' ') FROM {table}_holders
        WHERE term >= ? AND term <= ? {"" if everything else stale} GROUP BY doc ORDER BY doc""",
        *term_range(_prefix(slot)),
    )
    db.run_many(f"INSERT INTO {table} ({table}, rowid, terms) VALUES ('delete', ?, ?)", rows)
