"""Reminders, and going stale."""

from bot.messages.deals import cards, offers
from bot.services.call import Call
from bot.services.deals import job_kinds, mishaps
from bot.services.deals.negotiation import Negotiation
from domain.deals import silence
from domain.deals.campaign import Status
from domain.deals.model import Happening
from domain.deals.silence import Due
from domain.deals.states import Event
from domain.time import MINUTE, SECOND
from storage import jobs
from storage.deals import deals, errands, trail
from storage.jobs import Job

# A job that is this late fell due while the bot was down, so the thread may hold an unread reply.
DOWNTIME = 30 * SECOND
READING_MAY_TAKE = 30 * MINUTE


def when_due(call: Call, job: Job) -> None:
    deal = deals.get(call.db, job.subject)
    if deal and deal.thread_id and call.now - job.due_at > DOWNTIME:
        errands.add(call.db, errands.Errand(deal.id, errands.READ_THREAD, 0, deal.server_id))
        jobs.schedule(call.db, Job(job_kinds.SILENCE, None, call.now + READING_MAY_TAKE, deal.id))
    else:
        act_on_silence(call, job.subject)


def act_on_silence(call: Call, deal_id: str) -> None:
    deal = deals.get(call.db, deal_id)
    if deal is None or not deal.live:
        return
    talk = Negotiation(call.db, call.now, deal)
    if deal.creator_id is None:
        mishaps.end_for_erasure(talk)
    elif talk.campaign.status is not Status.OPEN or talk.setup.removed_at:  # no clock runs meanwhile
        jobs.schedule(call.db, Job(job_kinds.SILENCE, None, call.now + silence.REMIND_AFTER, deal.id))
        return
    elif due := silence.due(deal, talk.campaign, call.now):
        _act(talk, due)
    talk.save()


def _act(talk: Negotiation, due: Due) -> None:
    if due is Due.GO_STALE:
        talk.move(Event.TIMEOUT)
        talk.say(offers.STALE)
        talk.report(cards.outcome(talk.deal, talk.campaign))
    elif due is Due.REMIND_CREATOR:
        talk.record(Happening.REMINDED)
        talk.change(reminded=True)
        talk.show_offer(offers.REMINDER, ping=True)
        talk.send_for(errands.FIND_CREATOR)  # Discord tells of a leaver only under another privileged intent
    else:
        talk.change(quiet_since=talk.now)
        words = trail.last_words(talk.db, talk.deal.id)
        talk.tell_managers(cards.escalation(talk.deal, talk.campaign, talk.setup, words, again=True))
