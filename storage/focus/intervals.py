import json
from collections.abc import Iterator
from dataclasses import replace

from domain.categories.model import Category
from domain.focus.intervals import Interval, Use
from domain.focus.ranges import covered, mask
from domain.time import QUARTER
from storage.focus import breaks
from storage.rows import check_numbers, parsed, readable
from storage.session import Row, Session

_CATEGORIES = {category.value[0]: category for category in Category if category is not Category.PRIVATE}
_UNKNOWN = "?"


def _uses(row: Row) -> tuple[Use, ...]:
    return tuple(
        Use(label, _CATEGORIES.get(code, Category.NEUTRAL), code != _UNKNOWN, int(time))
        for label, code, time in json.loads(row["uses"])
    )


def _interval(row: Row) -> Interval:
    uses = parsed("intervals", _uses, row) or ()  # its score is worth keeping without them
    times = row["productive"], row["neutral"], row["distracting"], row["paused"]
    scores = row["rules_score"], row["model_score"], row["import_score"], row["member_score"]
    check_numbers(*times, *filter(None, scores))
    return Interval(row["start_at"], *times, uses, *scores, row["model_input"])


def between(db: Session, member_id: int, start: int, end: int) -> list[Interval]:
    return list(stream(db, member_id, start, end))


def stream(db: Session, member_id: int, start: int, end: int) -> Iterator[Interval]:
    rows = db.stream(
        "SELECT * FROM intervals WHERE member_id = ? AND start_at >= ? AND start_at < ? ORDER BY start_at",
        *(member_id, start, end),
    )
    excused = mask(breaks.excused(db, member_id, start, end + QUARTER))
    for interval in readable("intervals", _interval, rows):
        yield replace(interval, excused=True) if covered(interval.start, interval.end, excused) else interval


def last_start_before(db: Session, member_id: int, at: int) -> int | None:
    start: int | None = db.value(
        "SELECT MAX(start_at) FROM intervals WHERE member_id = ? AND start_at < ?", member_id, at
    )
    return start


def save(db: Session, member_id: int, interval: Interval) -> None:
    if replace(interval, excused=False).is_empty:
        db.run("DELETE FROM intervals WHERE member_id = ? AND start_at = ?", member_id, interval.start)
        return
    uses = [(use.label, use.category.value[0] if use.known else _UNKNOWN, use.time) for use in interval.uses]
    values = {
        "productive": interval.productive,
        "neutral": interval.neutral,
        "distracting": interval.distracting,
        "paused": interval.paused,
        "uses": json.dumps(uses, separators=(",", ":"), ensure_ascii=False),
        "rules_score": interval.rules_score,
        "model_score": interval.model_score,
        "model_input": interval.model_input,
        "import_score": interval.import_score,
        "member_score": interval.member_score,
    }
    db.put("intervals", {"member_id": member_id, "start_at": interval.start}, values)
