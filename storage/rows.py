"""One row that cannot be read costs only itself. SQLite's checks cover pages, not what is in them."""

import functools
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from storage.session import Row

log = logging.getLogger(__name__)

T = TypeVar("T")

_UNREADABLE = (KeyError, TypeError, ValueError)


def parsed(table: str, parse: Callable[[Row], T], row: Row) -> T | None:
    try:
        return parse(row)
    except _UNREADABLE:
        _warn_once(table)
        return None


def readable(table: str, parse: Callable[[Row], T], rows: Iterable[Row]) -> Iterator[T]:
    for row in rows:
        try:
            found = parse(row)
        except _UNREADABLE:
            _warn_once(table)
        else:
            yield found


def check_numbers(*values: float) -> None:
    """SQLite lets any column hold text, which would fail only later, far from its row."""
    sum(values)


@functools.cache
def _warn_once(table: str) -> None:
    log.warning("The table %s holds something unreadable, which is left out", table)
