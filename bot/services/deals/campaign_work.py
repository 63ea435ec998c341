"""What a campaign's status means for its many deals, a slice at a time."""

from dataclasses import replace

from bot.messages.deals import cards, offers
from bot.services.call import Call
from bot.services.deals import bargaining, notices, opening
from bot.services.deals.campaigns import schedule_work
from bot.services.deals.negotiation import Negotiation
from domain.deals.campaign import Campaign, Prospect, Stage, Status
from domain.refusal import Refusal
from storage.deals import campaigns, deals, prospects, setups, trail
from storage.jobs import Job

A_SLICE = 10


def do_slice(call: Call, job: Job) -> None:
    campaign = campaigns.get(call.db, job.subject)
    if campaign is None or campaign.status is Status.PAUSED or setups.frozen(call.db, campaign.server_id):
        return
    if campaign.status is Status.CLOSED:
        worked = _withdraw_offers(call, campaign)
    else:
        worked = _answer_held_asks(call, campaign) or _open_queued(call, campaign)
    if worked:
        schedule_work(call, campaign)


def _withdraw_offers(call: Call, campaign: Campaign) -> bool:
    live = deals.live_in(call.db, campaign.id, A_SLICE)
    for deal in live:
        talk = Negotiation(call.db, call.now, deal)
        talk.end(offers.CLOSED, "campaign closed")
        talk.save()
    return bool(live)


def _answer_held_asks(call: Call, campaign: Campaign) -> bool:
    held = deals.live_in(call.db, campaign.id, A_SLICE, only_held=True)
    for deal in held:
        talk = Negotiation(call.db, call.now, deal)
        bargaining.bargain(talk, deal.their_ask or deal.offer, trail.last_words(call.db, deal.id))
        talk.save()
    return bool(held)


def _open_queued(call: Call, campaign: Campaign) -> bool:
    queued = prospects.at_stage(call.db, campaign.id, Stage.QUEUED, limit=A_SLICE)
    for row in queued:
        _open(call, row)
    stages, setup = prospects.counts(call.db, campaign.id), setups.get(call.db, campaign.server_id)
    if queued and setup and not stages[Stage.QUEUED]:
        notices.tell_managers(call, setup, cards.roster_done(campaign, stages[Stage.WAITING]))
    return bool(queued)


def _open(call: Call, row: Prospect) -> None:
    campaign = campaigns.get(call.db, row.campaign_id)  # anew, because each deal moves its tracker
    assert campaign
    assert row.creator_id
    creator = opening.Creator(row.creator_id, row.name)
    try:
        opening.begin(call, campaign, creator, row.views, row.engagement).save()
    except Refusal as refusal:
        prospects.save(call.db, campaign.server_id, [replace(row, stage=Stage.WAITING, problem=str(refusal))])
    else:
        prospects.remove(call.db, row)
