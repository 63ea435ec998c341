"""A table with a `member_id` that `tables.py` does not declare is exported and imported as it stands."""

from collections.abc import Iterator, Mapping

from domain.refusal import Refusal
from domain.text import shortened
from storage import catalog
from storage.session import Session

MOST_IMPORTED = 100_000  # for a member, in each table
_TYPES = {"BIGINT": (int,), "DOUBLE PRECISION": (int, float), "TEXT": (str,)}


def rows(db: Session, table: str, member_id: int) -> Iterator[dict[str, object]]:
    columns = list(_own_columns(db, table))
    for row in db.stream(f"SELECT {', '.join(columns)} FROM {table} WHERE member_id = ?", member_id):
        yield dict(zip(columns, row, strict=True))


def add(db: Session, table: str, member_id: int, arrived: list[Mapping[str, object]]) -> None:
    """A row whose key is there already stays. The table's own checks are the judge of the values."""
    columns = _own_columns(db, table)
    if db.value(f"SELECT COUNT(*) FROM {table} WHERE member_id = ?", member_id) >= MOST_IMPORTED:
        raise Refusal(f"The export has more rows of {table} than the limit of {MOST_IMPORTED:,}.")
    for row in arrived:
        for name, value in row.items():
            if name not in columns or not isinstance(value, (*_TYPES[columns[name]], type(None))):
                raise Refusal(f'In the export, "{shortened(name, 40)}" does not fit the table {table}.')
        db.run(
            f"INSERT INTO {table} ({', '.join(['member_id', *row])})"
            f" VALUES (?{', ?' * len(row)}) ON CONFLICT DO NOTHING",
            *(member_id, *row.values()),
        )


def _own_columns(db: Session, table: str) -> dict[str, str]:
    return {name: kind for name, kind in catalog.columns(db, table).items() if name != "member_id"}
