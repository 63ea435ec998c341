"""That there was serious talk is kept for as long as chat is."""

from dataclasses import replace

from bot.services.call import Call
from domain.chat.turns import TEXT_KEPT
from domain.mood.events import SERIOUS_LASTS
from domain.mood.model import Event
from storage import jobs
from storage.jobs import Job
from storage.mood import log, states
from storage.session import Signal


def forget_serious_talk(call: Call, job: Job) -> None:
    db, member_id, expired = call.db, call.user_id, call.now - TEXT_KEPT
    log.remove_until(db, member_id, Event.SERIOUS_TALK, expired)
    left = [log.first_at(db, member_id, Event.SERIOUS_TALK)]
    if mood := states.get(db, member_id):
        serious, crisis = (
            until if until - SERIOUS_LASTS > expired else 0
            for until in (mood.serious_until, mood.crisis_until)
        )
        states.save(db, member_id, replace(mood, serious_until=serious, crisis_until=crisis))
        left += [until - SERIOUS_LASTS for until in (serious, crisis) if until]
    if oldest := min(filter(None, left), default=0):
        jobs.schedule(db, job._replace(due_at=oldest + TEXT_KEPT, attempts=0))
    db.signals.add(Signal.ERASED)
