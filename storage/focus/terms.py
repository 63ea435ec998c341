"""All that a post must know of its member, in one query, because every post asks."""

from typing import NamedTuple

from domain.focus.breaks import BreakKind
from storage.allowances import Allowance
from storage.session import Session

_TERMS = f"""SELECT COALESCE(used, 0), COALESCE(own_cap, ?), stores_titles,
    EXISTS (SELECT 1 FROM rules WHERE rules.member_id = members.id),
    EXISTS (SELECT 1 FROM breaks WHERE breaks.member_id = members.id AND kind = '{BreakKind.UNCOLLECTED}')
    FROM members LEFT JOIN allowances ON allowances.member_id = members.id WHERE members.id = ?"""


class Terms(NamedTuple):
    allowance: Allowance
    stores_titles: bool
    has_rules: bool
    has_paused_collection: bool


def of_member(db: Session, member_id: int, default_cap: int) -> Terms | None:
    if (row := db.row(_TERMS, default_cap, member_id)) is None:
        return None
    used, cap, *flags = row
    return Terms(Allowance(used, cap), *map(bool, flags))
