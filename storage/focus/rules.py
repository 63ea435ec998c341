"""A member's own rules, and the settings that limit what a post may store."""

from typing import NamedTuple

from domain.focus.categories import Category, Rule
from domain.focus.spans import BreakKind
from storage.members import Allowance
from storage.session import Session

_INTAKE_LIMITS = f"""SELECT COALESCE(used, 0), COALESCE(own_cap, ?), stores_titles,
    EXISTS (SELECT 1 FROM rules WHERE rules.member_id = members.id),
    EXISTS (SELECT 1 FROM breaks WHERE breaks.member_id = members.id AND kind = '{BreakKind.UNCOLLECTED}')
    FROM members LEFT JOIN allowances ON allowances.member_id = members.id WHERE members.id = ?"""


class IntakeLimits(NamedTuple):
    allowance: Allowance
    stores_titles: bool
    has_rules: bool
    has_paused_collection: bool


def of_member(db: Session, member_id: int) -> tuple[Rule, ...]:
    sql = "SELECT pattern, category FROM rules WHERE member_id = ? ORDER BY LOWER(pattern)"
    return tuple(Rule(pattern, Category(category)) for pattern, category in db.rows(sql, member_id))


def save(db: Session, member_id: int, rule: Rule) -> None:
    db.put("rules", {"member_id": member_id, "pattern": rule.pattern}, {"category": rule.category.value})


def remove(db: Session, member_id: int, pattern: str) -> None:
    db.run("DELETE FROM rules WHERE member_id = ? AND pattern = ?", member_id, pattern)


def intake_limits(db: Session, member_id: int, default_cap: int) -> IntakeLimits | None:
    """Reads them in one query, because every post needs them. Returns None if there is no such member."""
    if (row := db.row(_INTAKE_LIMITS, default_cap, member_id)) is None:
        return None
    used, cap, *flags = row
    return IntakeLimits(Allowance(used, cap), *map(bool, flags))
