"""Converts between a flat dataclass and a table's row, so that its fields are written only in the class.

A field may be text, a number, a boolean, a decimal, a date or an enum, and may be optional.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal, InvalidOperation
from enum import Enum
from typing import Any, Generic, TypeVar, get_args

from storage.session import Row, Session, readable

T = TypeVar("T")


class MemberTable(Generic[T]):
    """A table whose rows belong to members. `columns` names those that differ from their field's name."""

    def __init__(self, name: str, kind: type[T], key: tuple[str, ...], **columns: str) -> None:
        self._name, self._kind, self._key, self._columns = name, kind, key, columns

    def select(self, db: Session, member_id: int, rest: str = "", *parameters: object) -> Iterator[T]:
        """`rest` continues the query after `WHERE member_id = ?`. Unreadable rows are skipped."""
        rows = db.rows(f"SELECT * FROM {self._name} WHERE member_id = ? {rest}", member_id, *parameters)
        return readable(self._name, lambda row: loaded(self._kind, row, self._columns), rows)

    def first(self, db: Session, member_id: int, rest: str = "", *parameters: object) -> T | None:
        return next(self.select(db, member_id, rest, *parameters), None)

    def save(self, db: Session, member_id: int, item: T) -> None:
        values = {self._columns.get(name, name): value for name, value in columns_of(item).items()}
        db.put(self._name, {"member_id": member_id} | {name: values.pop(name) for name in self._key}, values)


def columns_of(item: Any, *, without: tuple[str, ...] = ()) -> dict[str, object]:
    return {name: _stored(getattr(item, name)) for name in _readers(item.__class__) if name not in without}


def loaded(kind: type[T], row: Row, columns: Mapping[str, str] = {}, /, **given: object) -> T:
    """Raises ValueError or TypeError for a value of the wrong type, which SQLite lets any column hold."""
    for name, read in _readers(kind).items():  # type: ignore[arg-type]
        if name not in given:
            value = row[columns.get(name, name)]
            try:
                given[name] = None if value is None else read(value)
            except InvalidOperation:
                raise ValueError("not a decimal") from None
    return kind(**given)


def _stored(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    return int(value) if isinstance(value, bool) else value


@functools.cache
def _readers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    """A field's type is also how to read it. Of `X | None`, that is X."""
    types: dict[str, Any] = {
        each.name: (get_args(each.type) or [each.type])[0] for each in dataclasses.fields(kind)
    }
    return {name: date.fromisoformat if read is date else read for name, read in types.items()}
