"""The export's records of tables that have no records of their own."""

from typing import Annotated

from pydantic import Field, FiniteFloat, StrictInt

from bot.formats.documents import Text
from bot.formats.export.records import Record
from bot.formats.export.scope import RecordKind, Rows, Scope
from storage import plain_tables, tables

_Whole = Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]
_Fraction = Annotated[FiniteFloat, Field(strict=True)]
_Value = Annotated[
    _Whole | _Fraction | Annotated[Text, Field(max_length=4_000)], Field(union_mode="left_to_right")
]


class PlainRecord(Record):
    kind_name = "other_rows"
    table: Text
    row: dict[Text, _Value | None]


def _rows(scope: Scope) -> Rows:
    for table in tables.plain(scope.db):
        for row in plain_tables.rows(scope.db, table, scope.member.id):
            yield {"table": table, "row": row}


KIND = RecordKind("other_rows", (), _rows, PlainRecord)
