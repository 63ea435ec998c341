"""Finds what SQLite lets a column hold and PostgreSQL does not."""

import re
from dataclasses import dataclass
from operator import methodcaller

from storage.errors import StorageError, UnusableDatabase
from storage.postgres.copying import tables_of
from storage.session import Session
from storage.snapshot import Progress
from storage.sqlite import DatabaseFile, Mode

NUL, NOT_UTF8 = "a NUL character", "bytes that are not UTF-8"
_WANTED = {"BIGINT": int, "DOUBLE PRECISION": float, "TEXT": str}
_CALLED = {int: "a whole number", float: "a fraction", str: "text", bytes: "a blob"}
_GARBLED = re.compile("[\udc80-\udcff]")


@dataclass
class Misfit:
    table: str
    column: str
    cause: str
    first_rowid: int
    rows: int = 0

    @property
    def can_be_mended(self) -> bool:
        return self.cause in (NUL, NOT_UTF8)

    def __str__(self) -> str:
        return (
            f"{self.table}.{self.column} holds {self.cause} "
            f"(rows: {self.rows:,}; the first has rowid {self.first_rowid})"
        )


class Misfits(StorageError):
    def __init__(self, found: list[Misfit]) -> None:
        advice = (
            "Add --mend to have each such character replaced by U+FFFD."
            if all(misfit.can_be_mended for misfit in found)
            else "Correct or delete those rows with `sqlite3`, and try again."
        )
        super().__init__(
            "\n".join(
                [
                    "PostgreSQL cannot hold some values:",
                    *(f"  {each}" for each in found),
                    f"Nothing was changed. {advice}",
                ]
            )
        )


def look_for(file: DatabaseFile, mode: Mode, progress: Progress, *, mend: bool) -> list[Misfit]:
    """Returns those that the copy will mend, and raises for any others."""
    found: dict[tuple[str, str, str], Misfit] = {}
    with file.opened(mode) as connection:
        connection.text_factory = methodcaller("decode", "utf-8", "surrogateescape")
        db = Session(connection)
        for number, table in enumerate(tables := tables_of(db)):
            progress("Checking the values", number / len(tables))
            if not _WANTED.keys() >= set(table.columns.values()):
                raise UnusableDatabase(f"the table {table.name} is not as Daykeeper makes it")
            wanted = [(name, _WANTED[kind]) for name, kind in table.columns.items()]
            for rowid, *values in db.stream(f"SELECT rowid, {table.names} FROM {table.name}"):
                for value, (column, kind) in zip(values, wanted, strict=True):
                    if value is not None and (cause := _cause(value, kind)):
                        key = table.name, column, cause
                        found.setdefault(key, Misfit(*key, rowid)).rows += 1
    if not all(mend and misfit.can_be_mended for misfit in found.values()):
        raise Misfits(list(found.values()))
    return list(found.values())


def _cause(value: object, wanted: type) -> str | None:
    if type(value) is not wanted:
        return f"{_CALLED[type(value)]} where {'a number' if wanted is float else _CALLED[wanted]} belongs"
    if isinstance(value, str):
        return NUL if "\0" in value else NOT_UTF8 if not value.isascii() and _GARBLED.search(value) else None
    return None
