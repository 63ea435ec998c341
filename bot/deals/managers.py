"""What managers do with deals: open them, look at them, and decide on escalations."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.core.context import Context, SystemContext
from bot.core.messages import Field, Message
from bot.deals import messages, negotiation, offers
from bot.deals.formats import amount_of
from bot.deals.negotiation import Negotiation
from bot.deals.setup import Card, Requester, as_manager, campaign_named, campaign_with, deal_meant
from domain.deals import campaign as campaign_rules
from domain.deals.campaign import MAX_DEALS, Campaign, CampaignStatus, Setup, Stage
from domain.deals.deal import (
    CREATORS_TURN,
    LIVE,
    Counter,
    Deal,
    DealEvent,
    DealState,
    EscalationReason,
    Happening,
)
from domain.deals.money import written
from domain.refusal import Refusal
from storage.deals import campaigns, deals, outbox, thread_jobs
from storage.session import Session

_ENTRIES_SHOWN = 16
FILTERS = {"all": (), "live": LIVE, **{state.value: (state,) for state in DealState}}


# -- What managers do to a deal, by command or by a button on its escalation.


def _any_deal(ctx: Context, requester: Requester, which: Card | str) -> Negotiation:
    return Negotiation(ctx.db, ctx.now, deal_meant(ctx, requester, which), manager_id=ctx.user_id)


def live_deal(ctx: Context, requester: Requester, which: Card | str) -> Negotiation:
    talk = _any_deal(ctx, requester, which)
    if not talk.deal.live:
        raise Refusal(f"Deal {talk.deal.number} is finished: {messages.state_of(talk.deal)}.")
    if talk.campaign.status is CampaignStatus.CLOSED:
        raise Refusal("Its campaign has closed.")
    return talk


def take_over(ctx: Context, requester: Requester, which: Card | str) -> Message:
    talk = live_deal(ctx, requester, which)
    if talk.deal.ground is not EscalationReason.TAKEN_OVER:
        talk.escalate(EscalationReason.TAKEN_OVER)
    talk.send_for(thread_jobs.INVITE, ctx.user_id)
    return _saved(talk, "it is yours, and I'm adding you to its thread. There, `/deal offer` names a price.")


def hand_back(ctx: Context, requester: Requester, which: Card | str) -> Message:
    talk = live_deal(ctx, requester, which)
    if talk.deal.state is not DealState.ESCALATED:
        raise Refusal(f"Deal {talk.deal.number} is with me already.")
    _check_budget(talk, talk.deal.offer)
    talk.bid(DealEvent.RESUME_COUNTER, talk.deal.offer, offers.HANDED_BACK)
    return _saved(talk, "I have it again, and have restated our offer.")


def approve(ctx: Context, requester: Requester, card: Card) -> Message:
    talk = live_deal(ctx, requester, card)
    if (price := talk.deal.proposal) is None:
        raise Refusal("No counter waits for approval there.")
    _check_budget(talk, price)
    negotiation.counter(talk, DealEvent.RESUME_COUNTER, Counter(price, talk.deal.proposal_step))
    return _saved(talk, f"I've offered {written(price, talk.campaign.currency)}.")


def offer(
    ctx: Context, requester: Requester, which: Card | str, typed: str, terms: Mapping[str, str]
) -> Message:
    """`terms` may replace the deliverables, the due date and the payment terms."""
    talk = live_deal(ctx, requester, which)
    deal, currency = talk.deal, talk.campaign.currency
    price, ceiling = amount_of(typed, "price", currency), campaign_rules.ceiling_price(talk.campaign, deal)
    if "cpm" in typed.lower():
        price = campaign_rules.price(deal.views, price, currency)
    if price < deal.offer:
        raise Refusal(
            f"Our offers never fall, and the last was {written(deal.offer, currency)}. "
            "`/deal stop` withdraws it."
        )
    _check_budget(talk, price)
    if deal.state is not DealState.ESCALATED:
        talk.move(DealEvent.ESCALATE, overruling=True, reason=EscalationReason.TAKEN_OVER)
    if changed := {name: value for name, value in terms.items() if value != getattr(deal, name)}:
        talk.record(Happening.EDITED, words="; ".join(f"{name}: {value}" for name, value in changed.items()))
        talk.change(**changed, offer_number=deal.offer_number + 1)
    talk.bid(DealEvent.RESUME_COUNTER, price, offers.FROM_THE_TEAM)
    above = f", which is above my own ceiling of {written(ceiling, currency)}" * (price > ceiling)
    return _saved(talk, f"I've offered {written(price, currency)}{above}.")


def answer(ctx: Context, requester: Requester, card: Card, text: str) -> Message:
    """A word to the creator that leaves the bargaining with the bot."""
    talk = live_deal(ctx, requester, card)
    if not text:
        raise Refusal("The answer is empty.")
    if talk.deal.thread_id is None:
        raise Refusal("That deal has no thread to answer in.")
    talk.pass_on(text, talk.deal.thread_id)
    talk.change(quiet_since=ctx.now, reminded=False)
    talk.report("answered", text)
    return _saved(talk, "your answer is in its thread.")


def join(ctx: Context, requester: Requester, card: Card) -> Message:
    talk = _any_deal(ctx, requester, card)
    if talk.deal.thread_id is None or talk.deal.creator_id is None:
        raise Refusal("That deal has no thread that I can add you to.")
    talk.send_for(thread_jobs.INVITE, ctx.user_id)
    talk.save()
    takes_over = " Writing there takes the deal over." * talk.deal.live
    return messages.done(talk.deal, f"I'm adding you to its thread.{takes_over}")


def stop(ctx: Context, requester: Requester, which: Card | str) -> Message:
    talk = live_deal(ctx, requester, which)
    talk.end(offers.STOPPED, "stopped")
    talk.report("stopped")
    return _saved(talk, "stopped, and its money is free again.")


def void(ctx: Context, requester: Requester, which: str, reason: str) -> Message:
    talk = _any_deal(ctx, requester, which)
    deal = talk.deal
    if not deal.stands:
        raise Refusal(
            f"Only an agreement can be voided, and deal {deal.number} is {messages.state_of(deal)}."
        )
    talk.record(Happening.VOIDED, amount=deal.offer, words=reason)
    talk.change(voided=True)
    talk.say(offers.VOIDED, ping=True)
    talk.report("voided", reason)
    return _saved(talk, f"voided, which frees {written(deal.offer, talk.campaign.currency)}.")


def _check_budget(talk: Negotiation, price: Decimal) -> None:
    if not talk.affords(price):
        currency = talk.campaign.currency
        raise Refusal(
            f"The budget cannot cover {written(price, currency)}: it has {written(talk.available, currency)} "
            "for this deal. `/campaign edit` can raise it."
        )


def _saved(talk: Negotiation, what: str) -> Message:
    if talk.deal.live and talk.deal.thread_id is None:
        talk.send_for(thread_jobs.MAKE_THREAD, maybe_done=True)
    elif talk.deal.live and talk.deal.creator_id:  # who may have left the thread, or the server
        talk.send_for(thread_jobs.INVITE, talk.deal.creator_id)
    talk.save()
    return messages.done(talk.deal, what)


# -- A deal is saved with its money reserved. Its offer goes out once it has a thread.


@dataclass(frozen=True)
class Creator:
    id: int
    name: str


def open_deal(
    ctx: Context, requester: Requester, name: str, creator: Creator, views: str, engagement: str
) -> Message:
    from bot.deals.formats import typed_engagement, typed_views

    campaign = campaign_named(ctx, requester, name)
    rate = typed_engagement(engagement) if engagement else None
    talk = begin(ctx, campaign, creator, campaign_rules.typical_views(typed_views(views)), rate, ctx.user_id)
    talk.send_for(thread_jobs.INVITE, ctx.user_id)
    talk.save()
    return messages.opened(talk.deal, campaign, talk.setup)


def begin(
    ctx: SystemContext,
    campaign: Campaign,
    creator: Creator,
    views: Decimal,
    engagement: Decimal | None,
    manager_id: int | None = None,
) -> Negotiation:
    """Raises a refusal before it has changed anything."""
    price = campaign_rules.price(views, campaign.min_cpm, campaign.currency)
    if obstacle := _obstacle(campaign, price) or already_in(ctx.db, campaign, creator.id):
        raise Refusal(obstacle)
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
    talk = Negotiation(ctx.db, ctx.now, deal, manager_id=manager_id, new=True)
    talk.record(Happening.OPENED, amount=price)
    talk.send_for(thread_jobs.MAKE_THREAD)
    return talk


def already_in(db: Session, campaign: Campaign, creator_id: int) -> str:
    for deal in deals.of_creator(db, creator_id):
        if deal.campaign_id == campaign.id and deal.state is not DealState.REJECTED and not deal.voided:
            return f"They already have deal {deal.number} in this campaign."
    return ""


def thread_made(ctx: SystemContext, errand: thread_jobs.ThreadJob, thread_id: int, *, legible: bool) -> None:
    thread_jobs.remove(ctx.db, errand)
    deal = deals.get(ctx.db, errand.deal_id)
    if deal is None or deal.thread_id or deal.creator_id is None:
        return
    talk = Negotiation(ctx.db, ctx.now, deal)
    talk.change(thread_id=thread_id, read_up_to=thread_id, quiet_since=ctx.now)
    if deal.state is DealState.INITIAL_OFFER:
        talk.move(DealEvent.SEND_OFFER, amount=deal.offer)
    greeting = offers.greeting(deal, talk.campaign, ctx.installation.model, legible=legible)
    if talk.deal.state in CREATORS_TURN:
        talk.tell_creator(offers.notifying(offers.offer(greeting, talk.deal, talk.campaign), deal))
    else:
        talk.say(f"{greeting}\n{offers.PERSON_WILL_WRITE}" if deal.live else offers.STOPPED)
    talk.save()
    if talk.setup.blocked:
        campaigns.save_setup(ctx.db, replace(talk.setup, blocked=False))


def _obstacle(campaign: Campaign, price: Decimal) -> str:
    currency = campaign.currency
    if campaign.status is not CampaignStatus.OPEN:
        return f"That campaign is {campaign.status}, so it opens no deals."
    if campaign.tracker.deals >= MAX_DEALS:
        return f"That campaign has {MAX_DEALS:,} deals, which is the limit."
    if not price:
        return "With so few views, the opening offer comes to nothing."
    if price > campaign.left:
        return (
            f"The opening offer of {written(price, currency)} does not fit the budget, "
            f"which has {written(campaign.left, currency)} left."
        )
    return ""


# -- What managers look at.


def show_campaign(ctx: Context, requester: Requester, name: str) -> Message:
    setup = as_manager(ctx, requester)
    if not name:
        found = campaigns.of_server(ctx.db, requester.server_id)
        if len(found) != 1:
            return messages.campaign_list(found, 0)
        name = found[0].name
    campaign = campaign_named(ctx, requester, name)
    waiting = campaigns.prospect_counts(ctx.db, campaign.id)[Stage.WAITING]
    return messages.dashboard(campaign, deals.states_in(ctx.db, campaign.id), waiting, _trouble(ctx, setup))


def list_campaigns(ctx: Context, requester: Requester, skip: int) -> Message:
    as_manager(ctx, requester)
    return messages.campaign_list(campaigns.of_server(ctx.db, requester.server_id), skip)


def list_deals(ctx: Context, requester: Requester, name: str, which: str) -> Message:
    return page_of_deals(ctx, requester, campaign_named(ctx, requester, name).id if name else "", which, 0)


def page_of_deals(ctx: Context, requester: Requester, campaign_id: str, which: str, beyond: int) -> Message:
    setup = as_manager(ctx, requester)
    found = deals.page(
        *(ctx.db, requester.server_id, messages.DEALS_PER_PAGE + 1),
        beyond=beyond,
        newest_first=True,
        campaign_id=campaign_id,
        states=FILTERS.get(which, ()),
    )
    shown = found[: messages.DEALS_PER_PAGE]
    next_page = f"deal.list:{campaign_id}:{which}:{shown[-1].number}" if shown != found else ""
    rows = [(deal, campaign_with(ctx, requester, deal.campaign_id)) for deal in shown]
    return messages.deal_list(rows, next_page, _trouble(ctx, setup))


def show_deal(ctx: Context, requester: Requester, which: Card | str, up_to: int = 0) -> Message:
    deal = deal_meant(ctx, requester, which)
    last = min(up_to, deal.entries) or deal.entries
    entries = deals.trail_of(ctx.db, deal.id, last - _ENTRIES_SHOWN, last)
    return messages.details(deal, campaign_with(ctx, requester, deal.campaign_id), entries)


def campaign_names(ctx: Context, requester: Requester) -> list[str]:
    as_manager(ctx, requester)
    return [campaign.name for campaign in campaigns.of_server(ctx.db, requester.server_id)]


def deal_choices(ctx: Context, requester: Requester, so_far: str) -> list[tuple[str, str]]:
    as_manager(ctx, requester)
    if so_far.isdecimal():
        found = [deal_meant(ctx, requester, so_far)]
    else:
        found = deals.page(ctx.db, requester.server_id, 25, newest_first=True, name=so_far)
    return [(f"{d.number}: {d.creator_name} ({messages.state_of(d)})", str(d.number)) for d in found]


def _trouble(ctx: Context, setup: Setup) -> tuple[Field, ...]:
    return messages.trouble(setup, outbox.stuck(ctx.db, setup.server_id))
