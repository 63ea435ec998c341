"""Reading another program's SQLite file."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from storage.sqlite import LIMIT_LENGTH, DatabaseFile

_LARGEST_ROW = 2**24
Rows = Callable[[str], Iterator[dict[str, Any]]]


@contextlib.contextmanager
def tables_of(path: Path) -> Iterator[tuple[set[str], Rows]]:
    """The names of its tables, and a way to read each. A view is not a table: it could compute for ever."""
    with DatabaseFile(path).opened("read") as connection:
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA cell_size_check = ON")
        connection.setlimit(LIMIT_LENGTH, _LARGEST_ROW)  # a computed column can be of any size
        found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
        names = {str(name).lower() for (name,) in found}

        def rows(table: str) -> Iterator[dict[str, Any]]:
            for row in connection.execute(f'SELECT * FROM "{table}"') if table in names else ():
                yield {name.lower(): row[name] for name in row.keys()}  # noqa: SIM118

        yield names, rows
