"""A campaign's creators, from CSV or xlsx."""

import csv
import io
from dataclasses import dataclass
from decimal import Decimal

from bot.formats.deals.figures import typed_engagement, typed_views
from bot.formats.decoding import decode
from domain.refusal import Refusal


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
    problems: list[Problem]


def read_roster(content: bytes, filename: str) -> Roster:
    roster = Roster([], [])
    for number, row in enumerate(csv.DictReader(io.StringIO(decode(content, filename))), 2):
        try:
            rate = typed_engagement(row["engagement"]) if row.get("engagement") else None
            member = int(row["discord_id"]) if row.get("discord_id") else None
            views = typed_views(row.get("views") or "")
            roster.rows.append(RosterRow(number, row["name"], member, row.get("handle", ""), views, rate))
        except Refusal as refusal:
            roster.problems.append(Problem(number, str(refusal)))
    return roster
