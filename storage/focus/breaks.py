from domain.focus.breaks import TAKEN, UNTIL_RESUMED, Break, BreakKind
from domain.focus.ranges import Range
from storage.members import THEY
from storage.registry import declare_tombstone
from storage.session import Session

_TAKEN = "SELECT kind, start_at, end_at FROM breaks WHERE member_id = ? AND end_at > ? AND start_at < ?"
_EXCUSED = """SELECT 'excused', excused_from, excused_until FROM memories
    WHERE member_id = ? AND excused_until > ? AND excused_from < ?"""
_SPRINTS = """SELECT 'sprint', start_at, end_at FROM sprints
    WHERE member_id = ? AND break_until > ? AND start_at < ?
    UNION ALL SELECT 'sprint_break', end_at, break_until FROM sprints
    WHERE member_id = ? AND break_until > ? AND end_at < ?"""

COLLECTION_OFF = declare_tombstone(
    "collection off",
    f"""INSERT INTO breaks (member_id, kind, start_at, end_at)
    SELECT id, 'uncollected', :at, {UNTIL_RESUMED} FROM members WHERE id = {THEY} ON CONFLICT DO NOTHING""",
)
COLLECTION_ON = declare_tombstone(
    "collection on",
    f"UPDATE breaks SET end_at = :at WHERE member_id = {THEY} AND kind = 'uncollected' AND end_at > :at",
    undoes=COLLECTION_OFF,
)


def overlapping(db: Session, member_id: int, start: int, end: int) -> list[Break]:
    """Also the time that memories excuse, and sprints with their breaks."""
    rows = db.rows(f"{_TAKEN} UNION ALL {_EXCUSED} UNION ALL {_SPRINTS}", *(member_id, start, end) * 4)
    found = (Break(BreakKind(kind), start_at, end_at) for kind, start_at, end_at in rows)
    return [each for each in found if each.kind in TAKEN or each.end > max(start, each.start)]


def taken(db: Session, member_id: int, start: int, end: int) -> list[Break]:
    return [Break(BreakKind(kind), *bounds) for kind, *bounds in db.rows(_TAKEN, member_id, start, end)]


def excused(db: Session, member_id: int, start: int, end: int) -> list[Range]:
    return [(begin, until) for _, begin, until in db.rows(_EXCUSED, member_id, start, end)]


def save(db: Session, member_id: int, new: Break) -> None:
    key = {"member_id": member_id, "kind": new.kind.value, "start_at": new.start}
    db.put("breaks", key, {"end_at": new.end})


def of_kind(db: Session, member_id: int, kind: BreakKind) -> list[Break]:
    rows = db.rows(
        "SELECT start_at, end_at FROM breaks WHERE member_id = ? AND kind = ?", member_id, kind.value
    )
    return [Break(kind, start, end) for start, end in rows]
