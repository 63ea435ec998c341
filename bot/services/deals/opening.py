"""A deal is saved with its money reserved. Its offer goes out once it has a thread."""

import secrets
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.messages.deals import deals as messages
from bot.messages.deals import offers
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals.access import Asker, campaign_named
from bot.services.deals.negotiation import Negotiation
from domain.deals import pricing
from domain.deals.campaign import MOST_DEALS, Campaign, Status
from domain.deals.model import Deal, Happening
from domain.deals.money import written
from domain.deals.states import CREATORS_TURN, Event, State
from domain.refusal import Refusal
from storage.deals import deals, errands, setups
from storage.session import Session


@dataclass(frozen=True)
class Creator:
    id: int
    name: str


def open_deal(call: Call, asker: Asker, name: str, creator: Creator, views: str, engagement: str) -> Message:
    from bot.formats.deals.figures import typed_engagement, typed_views

    campaign = campaign_named(call, asker, name)
    rate = typed_engagement(engagement) if engagement else None
    talk = begin(call, campaign, creator, pricing.typical_views(typed_views(views)), rate)
    talk.send_for(errands.INVITE, call.user_id)
    talk.save()
    return messages.opened(talk.deal, campaign, talk.setup)


def begin(
    call: Call, campaign: Campaign, creator: Creator, views: Decimal, engagement: Decimal | None
) -> Negotiation:
    """Raises a refusal before it has changed anything."""
    price = pricing.price(views, campaign.min_cpm, campaign.currency)
    if obstacle := _obstacle(campaign, price) or already_in(call.db, campaign, creator.id):
        raise Refusal(obstacle)
    setup = setups.get(call.db, campaign.server_id)
    assert setup
    setups.save(call.db, replace(setup, last_number=setup.last_number + 1))
    deal = Deal(
        *(secrets.token_hex(8), campaign.server_id, campaign.id, setup.last_number + 1),
        *(creator.id, creator.name, views, engagement),
        *(campaign.deliverables, campaign.due, campaign.terms),
        opened_at=call.now,
        opening=price,
        offer=price,
    )
    talk = Negotiation(call.db, call.now, deal, manager_id=call.user_id or None, new=True)
    talk.record(Happening.OPENED, amount=price)
    talk.send_for(errands.MAKE_THREAD)
    return talk


def already_in(db: Session, campaign: Campaign, creator_id: int) -> str:
    for deal in deals.of_creator(db, creator_id):
        if deal.campaign_id == campaign.id and deal.state is not State.REJECTED and not deal.voided:
            return f"They already have deal {deal.number} in this campaign."
    return ""


def thread_made(call: Call, errand: errands.Errand, thread_id: int, *, legible: bool) -> None:
    errands.remove(call.db, errand)
    deal = deals.get(call.db, errand.deal_id)
    if deal is None or deal.thread_id or deal.creator_id is None:
        return
    talk = Negotiation(call.db, call.now, deal)
    talk.change(thread_id=thread_id, read_up_to=thread_id, quiet_since=call.now)
    if deal.state is State.INITIAL_OFFER:
        talk.move(Event.SEND_OFFER, amount=deal.offer)
    greeting = offers.greeting(deal, talk.campaign, call.installation.model, legible=legible)
    if talk.deal.state in CREATORS_TURN:
        talk.tell_creator(offers.notifying(offers.offer(greeting, talk.deal, talk.campaign), deal))
    else:
        talk.say(f"{greeting}\n{offers.PERSON_WILL_WRITE}" if deal.live else offers.STOPPED)
    talk.save()
    if talk.setup.blocked:
        setups.save(call.db, replace(talk.setup, blocked=False))


def _obstacle(campaign: Campaign, price: Decimal) -> str:
    currency = campaign.currency
    if campaign.status is not Status.OPEN:
        return f"That campaign is {campaign.status}, so it opens no deals."
    if campaign.tracker.deals >= MOST_DEALS:
        return f"That campaign has {MOST_DEALS:,} deals, which is the limit."
    if not price:
        return "With so few views, the opening offer comes to nothing."
    if price > campaign.left:
        return (
            f"The opening offer of {written(price, currency)} does not fit the budget, "
            f"which has {written(campaign.left, currency)} left."
        )
    return ""
