"""What happens to deals in the background: offers from a roster, reminders, going stale, and removal."""

from dataclasses import replace

from bot.core import hooks
from bot.core.context import Context, SystemContext
from bot.core.messages import Message, to_json
from bot.deals import cards, failures, managers, negotiation, offers, rosters
from bot.deals.campaigns import schedule_work
from bot.deals.negotiation import Negotiation
from domain.deals.campaign import (
    KEPT_AFTER_REMOVAL,
    REMIND_AFTER,
    Campaign,
    CampaignStatus,
    Due,
    Prospect,
    Stage,
)
from domain.deals.campaign import due as due_on_silence
from domain.deals.deal import LIVE, DealEvent, EscalationReason, Happening
from domain.refusal import Refusal
from domain.time import DAY, MINUTE, SECOND
from storage import jobs, outbox, servers, tombstones
from storage.deals import campaigns, deals, thread_jobs
from storage.jobs import Job
from storage.session import Signal

A_SLICE = 10


# A job that is this late fell due while the bot was down, so the thread may hold an unread reply.
DOWNTIME = 30 * SECOND
READING_MAY_TAKE = 30 * MINUTE

CONNECTING_MAY_TAKE = 10 * MINUTE


# -- What a campaign's status means for its many deals, a slice at a time.


@hooks.job(negotiation.CAMPAIGN)
def do_slice(ctx: SystemContext, job: Job) -> None:
    campaign = campaigns.get(ctx.db, job.subject)
    if (
        campaign is None
        or campaign.status is CampaignStatus.PAUSED
        or campaigns.frozen_setups(ctx.db, campaign.server_id)
    ):
        return
    if campaign.status is CampaignStatus.CLOSED:
        worked = _withdraw_offers(ctx, campaign)
    else:
        worked = _answer_held_asks(ctx, campaign) or _open_queued(ctx, campaign)
    if worked:
        schedule_work(ctx, campaign)


def _withdraw_offers(ctx: SystemContext, campaign: Campaign) -> bool:
    live = deals.live_in(ctx.db, campaign.id, A_SLICE)
    for deal in live:
        talk = Negotiation(ctx.db, ctx.now, deal)
        talk.end(offers.CLOSED, "campaign closed")
        talk.save()
    return bool(live)


def _answer_held_asks(ctx: SystemContext, campaign: Campaign) -> bool:
    held = deals.live_in(ctx.db, campaign.id, A_SLICE, only_held=True)
    for deal in held:
        talk = Negotiation(ctx.db, ctx.now, deal)
        negotiation.bargain(talk, deal.their_ask or deal.offer, deals.last_words(ctx.db, deal.id))
        talk.save()
    return bool(held)


def _open_queued(ctx: SystemContext, campaign: Campaign) -> bool:
    queued = campaigns.prospects_at(ctx.db, campaign.id, Stage.QUEUED, limit=A_SLICE)
    for row in queued:
        _open(ctx, row)
    stages, setup = (
        campaigns.prospect_counts(ctx.db, campaign.id),
        campaigns.get_setup(ctx.db, campaign.server_id),
    )
    if queued and setup and not stages[Stage.QUEUED]:
        negotiation.tell_managers(ctx, setup, cards.roster_done(campaign, stages[Stage.WAITING]))
    return bool(queued)


def _open(ctx: SystemContext, row: Prospect) -> None:
    campaign = campaigns.get(ctx.db, row.campaign_id)  # anew, because each deal moves its tracker
    assert campaign
    assert row.creator_id
    creator = managers.Creator(row.creator_id, row.name)
    try:
        managers.begin(ctx, campaign, creator, row.views, row.engagement).save()
    except Refusal as refusal:
        campaigns.save_prospects(
            ctx.db, campaign.server_id, [replace(row, stage=Stage.WAITING, problem=str(refusal))]
        )
    else:
        campaigns.remove_prospect(ctx.db, row)


# -- Reminders, and going stale.


@hooks.job(negotiation.SILENCE)
def when_due(ctx: SystemContext, job: Job) -> None:
    deal = deals.get(ctx.db, job.subject)
    if deal and deal.thread_id and ctx.now - job.due_at > DOWNTIME:
        thread_jobs.add(ctx.db, thread_jobs.ThreadJob(deal.id, thread_jobs.READ_THREAD, 0, deal.server_id))
        jobs.schedule(ctx.db, Job(negotiation.SILENCE, None, ctx.now + READING_MAY_TAKE, deal.id))
    else:
        act_on_silence(ctx, job.subject)


def act_on_silence(ctx: SystemContext, deal_id: str) -> None:
    deal = deals.get(ctx.db, deal_id)
    if deal is None or not deal.live:
        return
    talk = Negotiation(ctx.db, ctx.now, deal)
    if deal.creator_id is None:
        failures.end_for_erasure(talk)
    elif talk.campaign.status is not CampaignStatus.OPEN or talk.setup.removed_at:  # no clock runs meanwhile
        jobs.schedule(ctx.db, Job(negotiation.SILENCE, None, ctx.now + REMIND_AFTER, deal.id))
        return
    elif due := due_on_silence(deal, talk.campaign, ctx.now):
        _act(talk, due)
    talk.save()


def _act(talk: Negotiation, due: Due) -> None:
    if due is Due.GO_STALE:
        talk.move(DealEvent.TIMEOUT)
        talk.say(offers.STALE)
        talk.report(cards.outcome(talk.deal, talk.campaign))
    elif due is Due.REMIND_CREATOR:
        talk.record(Happening.REMINDED)
        talk.change(reminded=True)
        talk.show_offer(offers.REMINDER, ping=True)
        talk.send_for(
            thread_jobs.FIND_CREATOR
        )  # Discord tells of a leaver only under another privileged intent
    else:
        talk.change(quiet_since=talk.now)
        words = deals.last_words(talk.db, talk.deal.id)
        talk.tell_managers(cards.escalation(talk.deal, talk.campaign, talk.setup, words, again=True))


# -- A bot can be removed from a server by accident, so its deals are frozen for a while before they go.


def bot_removed(ctx: SystemContext, server_id: int) -> None:
    setup = campaigns.get_setup(ctx.db, server_id)
    if setup is None:
        servers.erase(ctx.db, server_id)
    elif setup.removed_at is None:
        servers.erase_all_but_deals(ctx.db, server_id)
        campaigns.save_setup(ctx.db, replace(setup, removed_at=ctx.now))
        jobs.schedule(ctx.db, _erasure(server_id, ctx.now + KEPT_AFTER_REMOVAL))


@hooks.job(negotiation.ABSENCE)
def erase_when_due(ctx: SystemContext, job: Job) -> None:
    server_id = int(job.subject)
    if ctx.now - job.due_at > DOWNTIME:  # the bot may have been invited again while it was down
        jobs.schedule(ctx.db, _erasure(server_id, ctx.now + CONNECTING_MAY_TAKE))
    elif campaigns.frozen_setups(ctx.db, server_id):
        servers.erase(ctx.db, server_id)
        ctx.db.signals.add(Signal.ERASED)


def thaw_slice(ctx: SystemContext, server_id: int, beyond: int) -> int | None:
    """Returns where to go on, or None when done. It stays frozen until then, so a kill skips no deal."""
    db, setup = ctx.db, campaigns.get_setup(ctx.db, server_id)
    if setup is None or setup.removed_at is None:
        return None
    if live := deals.page(db, server_id, A_SLICE, beyond=beyond, states=LIVE):
        for deal in live:
            failures.escalate_once(ctx.db, ctx.now, deal, EscalationReason.BOT_RETURNED)
        return live[-1].number
    campaigns.save_setup(db, replace(setup, removed_at=None))
    jobs.cancel(db, _erasure(server_id, 0))
    campaigns.hold_queued(db, server_id, rosters.INTERRUPTED)
    for campaign in campaigns.of_server(db, server_id):
        schedule_work(ctx, campaign)
    negotiation.tell_managers(ctx, setup, cards.returned(setup, any_live=beyond > 0))
    failures.try_again(db, server_id)
    return None


def _erasure(server_id: int, at: int) -> Job:
    return Job(negotiation.ABSENCE, None, at, str(server_id))


# -- Erasing somebody who took part in deals.


def forget_party(ctx: Context) -> bool:
    """False where no deal names them."""
    if deals.known_since(ctx.db, ctx.user_id) is None:
        return False
    theirs = deals.of_creator(ctx.db, ctx.user_id)
    at = max(ctx.now, deals.known_until(ctx.db, ctx.user_id))  # the clock may have been set back
    tombstone = tombstones.Tombstone(at, deals.PARTY, str(ctx.user_id))
    tombstones.apply(ctx.db, tombstone)
    tombstones.record(ctx.db, tombstone)
    for before in theirs:
        if scrubbed := deals.get(ctx.db, before.id):
            talk = Negotiation(ctx.db, ctx.now, scrubbed)
            failures.end_for_erasure(talk)
            talk.save()
        if before.live and before.thread_id:  # the deal no longer knows its thread
            farewell = to_json(Message(offers.ERASED))
            outbox.add(ctx.db, None, f"{outbox.CHANNEL}:{before.thread_id}", farewell, ctx.now + DAY)
    return True
