"""What managers do with deals: open them, decide on escalations, and look at them."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.core.context import Context, SystemContext
from bot.core.messages import Field, Message
from bot.deals import messages, offers
from bot.deals.formats import parse_amount, parse_engagement, parse_views
from bot.deals.negotiation import Negotiation
from bot.deals.setup import Card, Requester, campaign_by_id, campaign_named, find_deal, require_manager
from domain.deals.campaign import (
    MAX_DEALS,
    Campaign,
    CampaignStatus,
    Setup,
    Stage,
    ceiling_price,
    price_for,
    typical_views,
)
from domain.deals.counter_offers import CounterOffer
from domain.deals.deal import CREATORS_TURN, LIVE, Deal, DealEvent, DealState, EntryKind, EscalationReason
from domain.deals.money import format_money
from domain.refusal import Refusal
from storage.deals import campaigns, deals, outbox, thread_jobs
from storage.session import Session

_ENTRIES_SHOWN = 16
FILTERS = {"all": (), "live": LIVE, **{state.value: (state,) for state in DealState}}


@dataclass(frozen=True)
class Creator:
    id: int
    name: str


def open_deal(
    ctx: Context, requester: Requester, name: str, creator: Creator, views: str, engagement: str
) -> Message:
    campaign = campaign_named(ctx, requester, name)
    rate = parse_engagement(engagement) if engagement else None
    return open_for(ctx, campaign, creator, typical_views(parse_views(views)), rate)


def open_for(
    ctx: Context, campaign: Campaign, creator: Creator, views: Decimal, engagement: Decimal | None
) -> Message:
    """Opens a deal on a manager's word, and invites them to its thread."""
    negotiation = start_deal(ctx, campaign, creator, views, engagement, ctx.user_id)
    negotiation.add_thread_job(thread_jobs.INVITE, ctx.user_id)
    negotiation.save()
    return messages.opened(negotiation.deal, campaign, negotiation.setup)


def start_deal(
    ctx: SystemContext,
    campaign: Campaign,
    creator: Creator,
    views: Decimal,
    engagement: Decimal | None,
    manager_id: int | None = None,
) -> Negotiation:
    """Builds a new deal with its money reserved, for the caller to save. A refusal changes nothing."""
    price = price_for(views, campaign.min_cpm, campaign.currency)
    if problem := _opening_problem(campaign, price) or duplicate_problem(ctx.db, campaign, creator.id):
        raise Refusal(problem)
    setup = campaigns.get_setup(ctx.db, campaign.server_id)
    assert setup
    campaigns.save_setup(ctx.db, replace(setup, last_number=setup.last_number + 1))
    deal = Deal(
        *(secrets.token_hex(8), campaign.server_id, campaign.id, setup.last_number + 1),
        *(creator.id, creator.name, views, engagement),
        *(campaign.deliverables, campaign.due, campaign.terms),
        opened_at=ctx.now,
        opening=price,
        offer=price,
    )
    negotiation = Negotiation(ctx.db, ctx.now, deal, manager_id=manager_id, new=True)
    negotiation.record(EntryKind.OPENED, amount=price)
    negotiation.add_thread_job(thread_jobs.MAKE_THREAD)
    return negotiation


def duplicate_problem(db: Session, campaign: Campaign, creator_id: int) -> str:
    """Returns why the creator cannot have another deal in the campaign, or nothing if they can."""
    for deal in deals.of_creator(db, creator_id):
        if deal.campaign_id == campaign.id and deal.state is not DealState.REJECTED and not deal.voided:
            return f"They already have deal {deal.number} in this campaign."
    return ""


def _opening_problem(campaign: Campaign, price: Decimal) -> str:
    currency = campaign.currency
    if campaign.status is not CampaignStatus.OPEN:
        return f"That campaign is {campaign.status}, so it opens no deals."
    if campaign.tracker.deals >= MAX_DEALS:
        return f"That campaign has {MAX_DEALS:,} deals, which is the limit."
    if not price:
        return "With so few views, the opening offer comes to nothing."
    if price > campaign.left:
        return (
            f"The opening offer of {format_money(price, currency)} does not fit the budget, "
            f"which has {format_money(campaign.left, currency)} left."
        )
    return ""


def attach_thread(ctx: SystemContext, job: thread_jobs.ThreadJob, thread_id: int, *, legible: bool) -> None:
    """Gives a deal the thread that was made for it, and sends the offer there."""
    thread_jobs.remove(ctx.db, job)
    deal = deals.get(ctx.db, job.deal_id)
    if deal is None or deal.thread_id or deal.creator_id is None:
        return
    negotiation = Negotiation(ctx.db, ctx.now, deal)
    negotiation.change(thread_id=thread_id, read_up_to=thread_id, quiet_since=ctx.now)
    if deal.state is DealState.INITIAL_OFFER:
        negotiation.move(DealEvent.SEND_OFFER, amount=deal.offer)
    greeting = offers.greeting(deal, negotiation.campaign, ctx.installation.model, legible=legible)
    if negotiation.deal.state in CREATORS_TURN:
        first_offer = offers.offer(greeting, negotiation.deal, negotiation.campaign)
        negotiation.tell_creator(offers.with_ping(first_offer, deal))
    else:
        negotiation.say(f"{greeting}\n{offers.PERSON_WILL_WRITE}" if deal.live else offers.STOPPED)
    negotiation.save()
    if negotiation.setup.blocked:
        campaigns.save_setup(ctx.db, replace(negotiation.setup, blocked=False))


# Deciding, by a command or by a button on an escalation


def live_deal(ctx: Context, requester: Requester, which: Card | str) -> Negotiation:
    negotiation = _any_deal(ctx, requester, which)
    if not negotiation.deal.live:
        raise Refusal(f"Deal {negotiation.deal.number} is finished: {messages.state_of(negotiation.deal)}.")
    if negotiation.campaign.status is CampaignStatus.CLOSED:
        raise Refusal("Its campaign has closed.")
    return negotiation


def take_over(ctx: Context, requester: Requester, which: Card | str) -> Message:
    negotiation = live_deal(ctx, requester, which)
    if not negotiation.deal.taken_over:
        negotiation.escalate(EscalationReason.TAKEN_OVER)
    negotiation.add_thread_job(thread_jobs.INVITE, ctx.user_id)
    outcome = "it is yours, and I'm adding you to its thread. There, `/deal offer` names a price."
    return _save_and_confirm(negotiation, outcome)


def hand_back(ctx: Context, requester: Requester, which: Card | str) -> Message:
    negotiation = live_deal(ctx, requester, which)
    if not negotiation.deal.escalated:
        raise Refusal(f"Deal {negotiation.deal.number} is with me already.")
    _check_budget(negotiation, negotiation.deal.offer)
    negotiation.bid(DealEvent.RESUME_COUNTER, negotiation.deal.offer, offers.HANDED_BACK)
    return _save_and_confirm(negotiation, "I have it again, and have restated our offer.")


def approve(ctx: Context, requester: Requester, card: Card) -> Message:
    negotiation = live_deal(ctx, requester, card)
    if (price := negotiation.deal.proposal) is None:
        raise Refusal("No counter waits for approval there.")
    _check_budget(negotiation, price)
    negotiation.counter(DealEvent.RESUME_COUNTER, CounterOffer(price, negotiation.deal.proposal_step))
    return _save_and_confirm(negotiation, f"I've offered {negotiation.money(price)}.")


def offer(
    ctx: Context, requester: Requester, which: Card | str, typed: str, terms: Mapping[str, str]
) -> Message:
    """Offers a manager's own price. `terms` may replace the deliverables, due date and payment terms."""
    negotiation = live_deal(ctx, requester, which)
    deal, currency = negotiation.deal, negotiation.campaign.currency
    price, ceiling = parse_amount(typed, "price", currency), ceiling_price(negotiation.campaign, deal)
    if "cpm" in typed.lower():
        price = price_for(deal.views, price, currency)
    if price < deal.offer:
        raise Refusal(
            f"Our offers never fall, and the last was {format_money(deal.offer, currency)}. "
            "`/deal stop` withdraws it."
        )
    _check_budget(negotiation, price)
    if not deal.escalated:
        negotiation.move(DealEvent.ESCALATE, overruling=True, reason=EscalationReason.TAKEN_OVER)
    if changed := {name: value for name, value in terms.items() if value != getattr(deal, name)}:
        changes = "; ".join(f"{name}: {value}" for name, value in changed.items())
        negotiation.record(EntryKind.EDITED, words=changes)
        negotiation.change(**changed, offer_number=deal.offer_number + 1)
    negotiation.bid(DealEvent.RESUME_COUNTER, price, offers.FROM_THE_TEAM)
    above = f", which is above my own ceiling of {format_money(ceiling, currency)}" * (price > ceiling)
    return _save_and_confirm(negotiation, f"I've offered {format_money(price, currency)}{above}.")


def answer(ctx: Context, requester: Requester, card: Card, text: str) -> Message:
    """Sends the creator a manager's answer, and leaves the bargaining with the bot."""
    negotiation = live_deal(ctx, requester, card)
    if not text:
        raise Refusal("The answer is empty.")
    if negotiation.deal.thread_id is None:
        raise Refusal("That deal has no thread to answer in.")
    negotiation.pass_on(text, negotiation.deal.thread_id)
    negotiation.change(quiet_since=ctx.now, reminded=False)
    negotiation.report("answered", text)
    return _save_and_confirm(negotiation, "your answer is in its thread.")


def join(ctx: Context, requester: Requester, card: Card) -> Message:
    negotiation = _any_deal(ctx, requester, card)
    if negotiation.deal.thread_id is None or negotiation.deal.creator_id is None:
        raise Refusal("That deal has no thread that I can add you to.")
    negotiation.add_thread_job(thread_jobs.INVITE, ctx.user_id)
    negotiation.save()
    takes_over = " Writing there takes the deal over." * negotiation.deal.live
    return messages.done(negotiation.deal, f"I'm adding you to its thread.{takes_over}")


def stop(ctx: Context, requester: Requester, which: Card | str) -> Message:
    negotiation = live_deal(ctx, requester, which)
    negotiation.end(offers.STOPPED, "stopped")
    negotiation.report("stopped")
    return _save_and_confirm(negotiation, "stopped, and its money is free again.")


def void(ctx: Context, requester: Requester, which: str, reason: str) -> Message:
    negotiation = _any_deal(ctx, requester, which)
    deal = negotiation.deal
    if not deal.stands:
        state = messages.state_of(deal)
        raise Refusal(f"Only an agreement can be voided, and deal {deal.number} is {state}.")
    negotiation.record(EntryKind.VOIDED, amount=deal.offer, words=reason)
    negotiation.change(voided=True)
    negotiation.say(offers.VOIDED, ping=True)
    negotiation.report("voided", reason)
    return _save_and_confirm(negotiation, f"voided, which frees {negotiation.money(deal.offer)}.")


def _any_deal(ctx: Context, requester: Requester, which: Card | str) -> Negotiation:
    return Negotiation(ctx.db, ctx.now, find_deal(ctx, requester, which), manager_id=ctx.user_id)


def _check_budget(negotiation: Negotiation, price: Decimal) -> None:
    if not negotiation.affords(price):
        wanted, available = negotiation.money(price), negotiation.money(negotiation.available)
        raise Refusal(
            f"The budget cannot cover {wanted}: it has {available} for this deal. "
            "`/campaign edit` can raise it."
        )


def _save_and_confirm(negotiation: Negotiation, what: str) -> Message:
    if negotiation.deal.live and negotiation.deal.thread_id is None:
        negotiation.add_thread_job(thread_jobs.MAKE_THREAD, maybe_done=True)
    elif negotiation.deal.live and negotiation.deal.creator_id:  # who may have left the thread, or the server
        negotiation.add_thread_job(thread_jobs.INVITE, negotiation.deal.creator_id)
    negotiation.save()
    return messages.done(negotiation.deal, what)


# Viewing campaigns and deals


def show_campaign(ctx: Context, requester: Requester, name: str) -> Message:
    setup = require_manager(ctx, requester)
    if not name:
        found = campaigns.of_server(ctx.db, requester.server_id)
        if len(found) != 1:
            return messages.campaign_list(found, 0)
        name = found[0].name
    campaign = campaign_named(ctx, requester, name)
    waiting = campaigns.prospect_counts(ctx.db, campaign.id)[Stage.WAITING]
    return messages.dashboard(campaign, deals.states_in(ctx.db, campaign.id), waiting, _trouble(ctx, setup))


def list_campaigns(ctx: Context, requester: Requester, skip: int) -> Message:
    require_manager(ctx, requester)
    return messages.campaign_list(campaigns.of_server(ctx.db, requester.server_id), max(skip, 0))


def list_deals(ctx: Context, requester: Requester, name: str, which: str) -> Message:
    return list_deals_page(ctx, requester, campaign_named(ctx, requester, name).id if name else "", which, 0)


def list_deals_page(ctx: Context, requester: Requester, campaign_id: str, which: str, beyond: int) -> Message:
    setup = require_manager(ctx, requester)
    found = deals.page(
        *(ctx.db, requester.server_id, messages.DEALS_PER_PAGE + 1),
        beyond=beyond,
        newest_first=True,
        campaign_id=campaign_id,
        states=FILTERS.get(which, ()),
    )
    shown = found[: messages.DEALS_PER_PAGE]
    next_page = f"deal.list:{campaign_id}:{which}:{shown[-1].number}" if shown != found else ""
    rows = [(deal, campaign_by_id(ctx, requester, deal.campaign_id)) for deal in shown]
    return messages.deal_list(rows, next_page, _trouble(ctx, setup))


def show_deal(ctx: Context, requester: Requester, which: Card | str, up_to: int = 0) -> Message:
    deal = find_deal(ctx, requester, which)
    last = min(up_to, deal.entries) or deal.entries
    entries = deals.trail_of(ctx.db, deal.id, last - _ENTRIES_SHOWN, last)
    return messages.details(deal, campaign_by_id(ctx, requester, deal.campaign_id), entries)


def campaign_names(ctx: Context, requester: Requester) -> list[str]:
    require_manager(ctx, requester)
    return [campaign.name for campaign in campaigns.of_server(ctx.db, requester.server_id)]


def deal_choices(ctx: Context, requester: Requester, so_far: str) -> list[tuple[str, str]]:
    require_manager(ctx, requester)
    if so_far.isdecimal():
        found = [find_deal(ctx, requester, so_far)]
    else:
        found = deals.page(ctx.db, requester.server_id, 25, newest_first=True, name=so_far)
    return [(f"{d.number}: {d.creator_name} ({messages.state_of(d)})", str(d.number)) for d in found]


def _trouble(ctx: Context, setup: Setup) -> tuple[Field, ...]:
    return messages.trouble_fields(setup, outbox.count_stuck(ctx.db, setup.server_id))
