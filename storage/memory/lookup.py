"""Reads one member's part of the search index."""

from bisect import bisect_left
from collections import defaultdict

from domain.recall.words import terms_of
from storage.errors import SaveFailed
from storage.memory import index_schema as schema
from storage.memory import plain_index
from storage.session import Row, Session
from storage.sqlite import DAMAGE, fault


class DamagedIndex(SaveFailed):
    """`Database.read` drops the index and asks again. A unit that searches fails as for any damage."""


class Terms:
    """The terms of a member's memories, those that wait to be indexed among them."""

    def __init__(self, db: Session, member_id: int) -> None:
        self._db, self._member_id = db, member_id
        sql = "SELECT * FROM search_members WHERE member_id = ?"
        place = db.row(sql, member_id) if schema.is_current(db) else None
        self._slot: int = place["slot"] if place and not db.on_postgres else 0
        self._waiting: dict[str, list[int]] = defaultdict(list)
        sql = "SELECT id, text FROM memories WHERE member_id = ? AND id > ?"
        for memory_id, text in db.stream(sql, member_id, place["indexed_until"] if place else 0):
            for term in terms_of(str(text)):
                self._waiting[term].append(memory_id)
        self._sorted = sorted(self._waiting)

    def starting_with(self, prefix: str) -> set[str]:
        first, last = (bisect_left(self._sorted, bound) for bound in schema.term_range(prefix))
        found = set(self._sorted[first:last])
        if self._db.on_postgres:
            found.update(plain_index.terms_between(self._db, self._member_id, *schema.term_range(prefix)))
        elif self._slot:
            own = schema.prefix(self._slot)
            sql = f"SELECT term FROM {schema.shard(self._slot)}_terms WHERE term >= ? AND term <= ?"
            found.update(term[len(own) :] for (term,) in self._rows(sql, *schema.term_range(own + prefix)))
        return found

    def holders(self, term: str) -> list[int]:
        found = list(self._waiting.get(term, ()))
        if self._db.on_postgres:
            found += plain_index.holders(self._db, self._member_id, term)
        elif self._slot:
            sql = f"SELECT doc - ? FROM {schema.shard(self._slot)}_holders WHERE term = ?"
            rows = self._rows(sql, schema.first_row(self._slot), schema.prefix(self._slot) + term)
            found += [memory_id for (memory_id,) in rows]
        return found

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            return self._db.rows(sql, *parameters)
        except Exception as error:
            if fault(error) == DAMAGE:
                raise DamagedIndex(DAMAGE) from error
            raise


def moments(db: Session, member_id: int) -> list[tuple[int, int]]:
    """The time and id of each memory, in order."""
    sql = "SELECT at, id FROM memories WHERE member_id = ? AND at <= ? ORDER BY at, id"
    return db.rows(sql, member_id, 2**63 - 1)  # a time that was garbled into text is above any number
