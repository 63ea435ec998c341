"""Keeps the search index in step with the memories. What it has not reached yet, a search reads directly."""

from collections.abc import Iterable, Sequence

from domain.memory.model import Memory
from domain.recall.words import terms_of
from storage.memory import index_schema as schema
from storage.memory import plain_index
from storage.peers import EVERYONE, Share
from storage.session import Session, Signal

# One unit indexes this much, and the background loop the rest.
CHARACTERS_A_UNIT = 100_000
MEMORIES_A_UNIT = 1_000
LESS_ON_POSTGRES = 10  # where each term is a row


def add(db: Session, member_id: int, memories: Sequence[Memory]) -> None:
    """For memories that have just been inserted."""
    if memories:
        usable = schema.is_current(db) or not schema.exists(db)  # dropping an outdated one may take long
        db.signals.add(Signal.SEARCH)
        if not usable or catch_up(db, member_id) < memories[-1].id:
            db.signals.add(Signal.INDEX)


def reword(db: Session, member_id: int, memory: Memory) -> None:
    """On SQLite a trigger has noted it, and `sweep` exchanges the words before anyone is answered."""
    if db.on_postgres:
        plain_index.reword(db, member_id, memory.id, memory.text)
    db.signals |= {Signal.ERASED, Signal.SEARCH}


def behind(db: Session, share: Share = EVERYONE) -> list[int]:
    """The members who have memories that are not indexed. It looks at every member."""
    mark = "(SELECT indexed_until FROM search_members WHERE member_id = members.id)"
    rows = db.rows(
        f"""SELECT id FROM members WHERE {share.condition("id")}
        AND (SELECT MAX(id) FROM memories WHERE member_id = members.id)
            > COALESCE({mark if schema.is_current(db) else "NULL"}, 0)"""
    )
    return [member_id for (member_id,) in rows]


def catch_up(db: Session, member_id: int) -> int:
    """Indexes the member's next slice. Returns the id of its last memory, or 0."""
    schema.make_current(db)
    place = db.row("SELECT * FROM search_members WHERE member_id = ?", member_id)
    texts = _slice(db, member_id, after=place["indexed_until"] if place else 0)
    if not texts:
        return 0
    if db.on_postgres:
        plain_index.insert(db, member_id, texts)
    else:
        _insert(db, place["slot"] if place else _enrol(db, member_id), texts)
    db.put("search_members", {"member_id": member_id}, {"indexed_until": texts[-1][0]})
    return texts[-1][0]


def sweep(db: Session) -> None:
    """Takes the words of whatever was deleted or reworded out of the index's pages."""
    if db.on_postgres:  # where they went with their memory, and the pages are the server's affair
        return
    if not schema.is_current(db):
        schema.discard(db)
        return
    owed = db.rows(
        """SELECT slot, member_id FROM search_members WHERE member_id IS NULL
        UNION SELECT slot, member_id FROM search_members WHERE slot IN (SELECT slot FROM search_stale)"""
    )
    if not owed:
        return
    in_use = {
        schema.shard(slot)
        for (slot,) in db.rows("SELECT slot FROM search_members WHERE member_id IS NOT NULL")
    }
    for slot, member_id in owed:
        if (table := schema.shard(slot)) not in in_use:
            db.run(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
            continue
        _remove(db, slot, everything=member_id is None)
        reworded = """SELECT id, text FROM memories WHERE member_id = ?
            AND id IN (SELECT memory_id FROM search_stale WHERE slot = ?) ORDER BY id"""
        _insert(db, slot, db.rows(reworded, member_id, slot))
    # FTS5 deletes by adding a note that repeats the words. Both go only when its segments are merged.
    for table in {schema.shard(slot) for slot, _ in owed}:
        db.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    db.run("DELETE FROM search_stale")
    db.run("DELETE FROM search_members WHERE member_id IS NULL")


def start_over(db: Session) -> None:
    """For a damaged index. The background loop builds it again."""
    schema.discard(db)
    db.signals.add(Signal.INDEX)


def _slice(db: Session, member_id: int, after: int) -> list[tuple[int, str]]:
    sql = "SELECT id, text FROM memories WHERE member_id = ? AND id > ? ORDER BY id LIMIT ?"
    less = LESS_ON_POSTGRES if db.on_postgres else 1
    texts, room = [], CHARACTERS_A_UNIT // less
    for memory_id, text in db.stream(sql, member_id, after, MEMORIES_A_UNIT // less):
        texts.append((memory_id, text))
        if (room := room - len(text)) <= 0:
            break
    return texts


def _enrol(db: Session, member_id: int) -> int:
    db.run("INSERT INTO search_members (member_id) VALUES (?)", member_id)
    slot: int = db.value("SELECT slot FROM search_members WHERE member_id = ?", member_id)
    schema.make_shard(db, slot)
    return slot


def _insert(db: Session, slot: int, texts: Iterable[tuple[int, str]]) -> None:
    prefix, first = schema.prefix(slot), schema.first_row(slot)
    rows = [
        (first + memory_id, prefix + f" {prefix}".join(terms))
        for memory_id, text in texts
        if (terms := terms_of(str(text)))
    ]
    db.run_many(f"INSERT INTO {schema.shard(slot)} (rowid, terms) VALUES (?, ?)", rows)


def _remove(db: Session, slot: int, everything: bool) -> None:
    """FTS5 must be told a row's terms to delete it. The text is gone, so they are read from the index."""
    table, first = schema.shard(slot), schema.first_row(slot)
    stale = f"AND doc IN (SELECT {first} + memory_id FROM search_stale WHERE slot = {slot})"
    rows = db.rows(
        f"""SELECT doc, GROUP_CONCAT(term, ' ') FROM {table}_holders
        WHERE term >= ? AND term <= ? {"" if everything else stale} GROUP BY doc ORDER BY doc""",
        *schema.term_range(schema.prefix(slot)),
    )
    db.run_many(f"INSERT INTO {table} ({table}, rowid, terms) VALUES ('delete', ?, ?)", rows)
