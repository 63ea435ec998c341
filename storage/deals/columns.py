"""Between a flat dataclass and a row whose columns have its fields' names."""

import dataclasses
import functools
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from enum import Enum
from typing import Any, TypeVar, get_args

from storage.session import Row

T = TypeVar("T")


def columns_of(record: Any, *, without: tuple[str, ...] = ()) -> dict[str, object]:
    return {
        name: _stored(getattr(record, name)) for name in _readers(record.__class__) if name not in without
    }


def loaded(kind: type[T], row: Row, **given: object) -> T:
    readers = _readers(kind).items()  # type: ignore[arg-type]
    try:
        read = {
            name: None if row[name] is None else to(row[name]) for name, to in readers if name not in given
        }
    except InvalidOperation:
        raise ValueError("not a decimal") from None
    return kind(**read, **given)


def _stored(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, Enum):
        return value.value
    return int(value) if isinstance(value, bool) else value


@functools.cache
def _readers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    """A field's type is also how to read it. Of `X | None`, that is X."""
    types: dict[str, Any] = {field.name: field.type for field in dataclasses.fields(kind)}
    return {name: (get_args(declared) or [declared])[0] for name, declared in types.items()}
