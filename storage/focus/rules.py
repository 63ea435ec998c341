"""A member's own categories, and all else that a post must know of its member."""

from typing import NamedTuple

from domain.focus.categories import Category, Rule
from domain.focus.spans import BreakKind
from storage.members import Allowance
from storage.session import Session

_TERMS = f"""SELECT COALESCE(used, 0), COALESCE(own_cap, ?), stores_titles,
    EXISTS (SELECT 1 FROM rules WHERE rules.member_id = members.id),
    EXISTS (SELECT 1 FROM breaks WHERE breaks.member_id = members.id AND kind = '{BreakKind.UNCOLLECTED}')
    FROM members LEFT JOIN allowances ON allowances.member_id = members.id WHERE members.id = ?"""


def of_member(db: Session, member_id: int) -> tuple[Rule, ...]:
    rows = db.rows(
        "SELECT pattern, category FROM rules WHERE member_id = ? ORDER BY LOWER(pattern)", member_id
    )
    return tuple(Rule(pattern, Category(category)) for pattern, category in rows)


def save(db: Session, member_id: int, rule: Rule) -> None:
    db.put("rules", {"member_id": member_id, "pattern": rule.pattern}, {"category": rule.category.value})


def remove(db: Session, member_id: int, pattern: str) -> None:
    db.run("DELETE FROM rules WHERE member_id = ? AND pattern = ?", member_id, pattern)


# -- All that a post must know of its member, in one query, because every post asks.


class IntakeLimits(NamedTuple):
    allowance: Allowance
    stores_titles: bool
    has_rules: bool
    has_paused_collection: bool


def intake_limits(db: Session, member_id: int, default_cap: int) -> IntakeLimits | None:
    if (row := db.row(_TERMS, default_cap, member_id)) is None:
        return None
    used, cap, *flags = row
    return IntakeLimits(Allowance(used, cap), *map(bool, flags))
