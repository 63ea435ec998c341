"""A campaign's creators, from CSV or xlsx. The format is described in docs/sponsorships.md."""

import itertools
import re
from dataclasses import dataclass
from decimal import Decimal

from bot.formats.deals.headings import Columns, columns_in
from bot.formats.deals.roster_cells import Cells, is_blank
from bot.formats.deals.sheets import MOST_BYTES, Row, Sheet, csv_readings, xlsx_sheets
from domain.refusal import Refusal, TooLarge, Unreadable
from domain.text import shortened, storable

MOST_CREATORS = 1000
LONGEST_NAME = 100
_MOST_TITLE_ROWS = 30
_SUMMARY = re.compile(
    r"(?:grand |sub ?)?(?:totals?|totale|totaal|sum|summe|gesamt|average|avg|mean|median|moyenne|promedio)"
    r"(?: views| creators)?\W*(?:\(.*\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class RosterRow:
    number: int  # as the spreadsheet shows it
    name: str
    discord_id: int | None
    handle: str  # without the @, and empty where there is none
    views: list[int]
    engagement: Decimal | None  # in percent


@dataclass(frozen=True, slots=True)
class Problem:
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Roster:
    rows: list[RosterRow]
    problems: list[Problem]  # a row with one is left out, unless only its Discord ID is at fault


def read_roster(content: bytes, filename: str) -> Roster:
    """The content says which format it is; `filename` is for messages."""
    name = shortened(storable(filename), 60)
    if len(content) > MOST_BYTES:
        raise TooLarge(f"{name} is larger than the {MOST_BYTES // 2**20} MiB that a roster may be.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(f"{name} is an old .xls file or has a password. Save it as CSV or plain xlsx.")
    sheets = xlsx_sheets(content) if content.startswith(b"PK\x03\x04") else csv_readings(content)
    headed = [(sheet, *heading) for sheet in sheets if (heading := _heading_of(sheet))]
    if not headed:
        raise Unreadable(
            f"I found no headings in {name}. It needs a column for the creator (name, handle or Discord ID) "
            "and one for views."
        )
    if sheets[0].separator:  # the right one finds the most columns
        headed = [max(headed, key=lambda each: len(each[2].places))]
    return _first_filled(headed, name)


def _heading_of(sheet: Sheet) -> tuple[int, Columns] | None:
    """Reads the sheet up to its headings."""
    for row in itertools.islice(sheet.rows, _MOST_TITLE_ROWS):
        columns = columns_in(row.cells)
        if "views" in columns.places and columns.names_creators:
            return row.number, columns
    return None


def _first_filled(headed: list[tuple[Sheet, int, Columns]], filename: str) -> Roster:
    filled = [
        (sheet, number, columns, rows) for sheet, number, columns in headed if (rows := list(sheet.rows))
    ]
    if not filled:
        raise Refusal(f"{filename} has headings but no creators.")
    sheet, number, columns, rows = filled[0]
    roster = _roster_of(rows, columns, sheet.separator)
    for other, *_ in filled[1:]:
        read, unread = (shortened(each.name, 40) for each in (sheet, other))
        roster.problems.append(
            Problem(number, f'Only the sheet "{read}" was read. Send "{unread}" by itself.')
        )
    roster.problems.sort(key=lambda problem: problem.number)
    return roster


def _roster_of(rows: list[Row], columns: Columns, separator: str) -> Roster:
    columns.check_views()
    rows = [row for row in rows if _is_creator(row.cells, columns)]
    if len(rows) > MOST_CREATORS:
        raise TooLarge(f"A roster may have {MOST_CREATORS:,} creators, and this has {len(rows):,}. Split it.")
    cells, roster = Cells(columns, rows), Roster([], [])
    seen: dict[int | str, int] = {}
    for row in rows:
        try:
            if any(row.cells[len(columns.headings) :]) and separator:
                raise Refusal(
                    f"It has more cells than headings. Put quotes round a value with {separator!r}."
                )
            creator, remark = _creator_in(row, columns, cells)
            _check_new(creator, seen)
        except Refusal as refusal:
            roster.problems.append(Problem(row.number, str(refusal)))
            continue
        roster.rows.append(creator)
        if remark:
            roster.problems.append(Problem(row.number, remark))
    return roster


def _is_creator(cells: list[str], columns: Columns) -> bool:
    """Not a total, a comment or the headings again."""
    first = next(cell for cell in cells if cell)
    if cells == columns.headings or (first.startswith(("#", "```")) and not columns.cell("views", cells)):
        return False
    has_account = columns.cell("discord_id", cells) or columns.cell("handle", cells)
    return not (_SUMMARY.fullmatch(first[:LONGEST_NAME]) and has_account in ("", first))


def _creator_in(row: Row, columns: Columns, cells: Cells) -> tuple[RosterRow, str]:
    try:
        discord_id, remark = cells.discord_id(row.cells), ""
    except Refusal as refusal:
        discord_id, remark = None, str(refusal)
    handle = _one_line(cells.handle(row.cells))
    name = _one_line(" ".join(columns.cell(kind, row.cells) for kind in ("name", "surname")))
    if is_blank(name) and not (name := handle or str(discord_id or "")):
        raise Refusal(remark or "It names no creator.")
    creator = RosterRow(
        row.number, name, discord_id, handle, cells.views(row.cells), cells.engagement(row.cells)
    )
    return creator, remark and f"{remark} The row is kept without it."


def _check_new(creator: RosterRow, seen: dict[int | str, int]) -> None:
    """Two people may share a name, so it counts only in a row with no account."""
    name = f"name {creator.name.casefold()}"
    accounts: list[int | str] = [key for key in (creator.discord_id, creator.handle.casefold()) if key]
    for key in accounts or [name]:
        if key in seen:
            raise Refusal(f"It repeats the creator of row {seen[key]}.")
    seen.update(dict.fromkeys((*accounts, name), creator.number))


def _one_line(text: str) -> str:
    return shortened(" ".join(text.split()), LONGEST_NAME)
