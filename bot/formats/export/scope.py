"""What a feature declares for each kind of record that it exports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from bot.formats.export.records import Record
from domain.members import Member
from storage.session import Session

ALL_TIME = 2**62

Rows = Iterable[dict[str, Any]]


@dataclass(frozen=True)
class Scope:
    """One member's records within a stretch of time. Those that have no time are in every part."""

    db: Session
    member: Member
    start: int = 0
    end: int = ALL_TIME

    @property
    def bounds(self) -> tuple[Session, int, int, int]:
        return self.db, self.member.id, self.start, self.end


@dataclass(frozen=True)
class RecordKind:
    name: str
    tables: tuple[str, ...]
    rows: Callable[[Scope], Rows]
    record: type[Record] | None = None
    why_not_imported: str = ""

    @property
    def version(self) -> int:
        return self.record.version if self.record else 1
