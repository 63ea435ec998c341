"""A member's counters. Uptime is the installation's one log, so that it costs no member a write."""

import json

from domain.habits.totals import OURS, Run, Totals, uptime_since
from domain.members import Member
from storage import facts
from storage.session import Row, Session, parsed, readable

_RUNS = "runs"


def _totals(row: Row) -> Totals:
    return Totals(row[0], *map(int, row[1:]))


def stored(db: Session, member_id: int) -> list[Totals]:
    rows = db.rows(
        f"SELECT {', '.join(Totals._fields)} FROM lifetime_totals WHERE member_id = ? ORDER BY "
        "program, first_start",
        member_id,
    )
    return list(readable("lifetime_totals", _totals, rows))


def of_member(db: Session, member: Member) -> list[Totals]:
    """What was counted here, and then what was imported."""
    parts = {part[:2]: part for part in stored(db, member.id)}
    here = parts.pop((OURS, member.started_at), Totals(OURS, member.started_at))
    return [here._replace(uptime=uptime_since(runs(db), member.started_at)), *parts.values()]


def count_cycle(db: Session, member: Member, actions: int, conflicts: int) -> None:
    db.run(
        """INSERT INTO lifetime_totals (member_id, program, first_start, cycles, actions, conflicts, uptime)
        VALUES (?, ?, ?, 1, ?, ?, 0) ON CONFLICT (member_id, program, first_start) DO UPDATE SET
        cycles = lifetime_totals.cycles + 1, actions = lifetime_totals.actions + excluded.actions,
        conflicts = lifetime_totals.conflicts + excluded.conflicts""",
        *(member.id, OURS, member.started_at, actions, conflicts),
    )


def save(db: Session, member_id: int, totals: Totals) -> None:
    values = totals._asdict()
    key = {"member_id": member_id, "program": values.pop("program"), "first_start": values.pop("first_start")}
    db.put("lifetime_totals", key, values)


def runs(db: Session) -> list[Run]:
    def log(text: str) -> list[Run]:
        return [Run(*map(int, run)) for run in json.loads(text)]

    return parsed("facts", log, facts.get(db, _RUNS) or "[]") or []


def save_runs(db: Session, log: list[Run]) -> None:
    facts.put(db, _RUNS, json.dumps(log, separators=(",", ":")))
