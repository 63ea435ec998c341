"""The cells of a roster whose meaning depends on the rest of the file."""

import re
from decimal import Decimal

from bot.formats.deals.figures import typed_engagement, typed_views
from bot.formats.deals.headings import Columns
from bot.formats.deals.sheets import UNSAVED_FORMULA, Row
from domain.refusal import Refusal
from domain.text import shortened

_BLANKS = ("-", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "tbd", "unknown")
_BARE = re.compile(r"\d{0,12}[.,]?\d{1,20}")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,20})?e[+-]?\d\d?", re.IGNORECASE)
_ID = re.compile(r"(?:<@!?)?([0-9]{1,19})(?:>|\.0+)?")
# Nobody's engagement is 0.2%, or 30%.
_LARGEST_SHARE = Decimal("0.25")
_SHORTEST_ID = 15


class Cells:
    def __init__(self, columns: Columns, rows: list[Row]) -> None:
        self._columns = columns
        self._views_suffix = columns.views_suffix
        rates = [_in_full(columns.cell("engagement", row.cells)) for row in rows]
        self._has_bare_percents = any(_BARE.fullmatch(rate) and _number(rate) >= 1 for rate in rates)
        self._is_headed_percent = "%" in columns.cell("engagement", columns.headings)
        views = [cell for row in rows for cell in columns.cells("views", row.cells)]
        self._views_have_decimal_points = any(re.fullmatch(r"\d+\.(?:\d\d?|\d{4,})", cell) for cell in views)

    def views(self, row: list[str]) -> list[int]:
        cells = [cell for cell in self._columns.cells("views", row) if not is_blank(cell)]
        return typed_views(";".join(map(self._views_text, cells)))

    def _views_text(self, cell: str) -> str:
        _check_saved(cell, "view count")
        if _SCIENTIFIC.fullmatch(cell):
            return f"{_number(cell):.1f}"
        if self._views_suffix and cell[-1].isdigit():
            return cell + self._views_suffix
        if self._views_have_decimal_points and re.fullmatch(r"\d{1,3}\.\d{3}", cell):
            whole = cell.replace(".", "")
            raise Refusal(f'The view count "{cell}" can be read two ways. Write {whole} or {cell[:-4]}.')
        return cell

    def engagement(self, row: list[str]) -> Decimal | None:
        cell = self._columns.cell("engagement", row)
        if is_blank(cell) or re.fullmatch(r"0+(?:[.,]0+)? ?%?", cell):
            return None
        _check_saved(cell, "engagement")
        cell = _in_full(cell)
        if _BARE.fullmatch(cell) and (rate := _number(cell)):
            if rate < _LARGEST_SHARE and not self._has_bare_percents:
                cell = f"{(rate * 100).normalize():f}%"
            elif rate >= 1 or (
                rate >= _LARGEST_SHARE and (self._has_bare_percents or self._is_headed_percent)
            ):
                cell = f"{rate:f}%"
        return typed_engagement(cell)

    def discord_id(self, row: list[str]) -> int | None:
        cell = self._columns.cell("discord_id", row)
        if is_blank(cell) or _is_handle(cell):
            # Under "ID" or "Discord", only a long number is an account's.
            others = (self._columns.cell(kind, row) for kind in ("serial", "handle", "name"))
            cell = next((each for each in others if looks_like_id(each)), "")
        if not cell:
            return None
        if (match := _ID.fullmatch(cell)) and 0 < int(match[1]) < 2**63:
            return int(match[1])
        if _SCIENTIFIC.fullmatch(cell):
            raise Refusal(f"The spreadsheet rounded the Discord ID to {cell}; format that column as text.")
        raise Refusal(f'"{shortened(cell, 40)}" is not a Discord ID.')

    def handle(self, row: list[str]) -> str:
        cells = (self._columns.cell(kind, row) for kind in ("handle", "discord_id"))
        named = (cell for cell in cells if _is_handle(cell) and not is_blank(cell))
        return next(named, "").removeprefix("@")


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in _BLANKS


def looks_like_id(cell: str) -> bool:
    return bool(_SCIENTIFIC.fullmatch(cell) and "+" in cell) or bool(
        len(cell) >= _SHORTEST_ID and _ID.fullmatch(cell)
    )


def _is_handle(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not looks_like_id(cell) and cell != UNSAVED_FORMULA


def _number(cell: str) -> Decimal:
    return Decimal(cell.replace(",", "."))


def _in_full(cell: str) -> str:
    return f"{_number(cell):f}" if _SCIENTIFIC.fullmatch(cell) else cell


def _check_saved(cell: str, what: str) -> None:
    if cell.startswith("="):
        raise Refusal(
            f"The {what} is a formula with no saved result. Open the file in a spreadsheet and save it."
        )
