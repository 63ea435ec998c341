"""Counts cycles for each member, and uptime for all of them at once."""

from bot.services.call import Call
from domain.habits.totals import extended
from storage.habits import totals
from storage.session import Session


def note_cycle(call: Call, actions: int, conflict: bool) -> None:
    totals.count_cycle(call.db, call.member, actions, int(conflict))


def note_uptime(db: Session, booted_at: int, now: int) -> None:
    totals.save_runs(db, extended(totals.runs(db), booted_at, now))
