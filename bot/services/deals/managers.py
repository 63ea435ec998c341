"""What managers do to a deal, by command or by a button on its escalation."""

from collections.abc import Mapping
from decimal import Decimal

from bot.formats.deals.campaign_fields import amount_of
from bot.messages.deals import deals as messages
from bot.messages.deals import offers
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals import bargaining
from bot.services.deals.access import Asker, Card, deal_meant
from bot.services.deals.negotiation import Negotiation
from domain.deals import ladder, pricing
from domain.deals.campaign import Status
from domain.deals.model import Ground, Happening
from domain.deals.money import written
from domain.deals.states import Event, State
from domain.refusal import Refusal
from storage.deals import errands


def _any_deal(call: Call, asker: Asker, which: Card | str) -> Negotiation:
    return Negotiation(call.db, call.now, deal_meant(call, asker, which), manager_id=call.user_id)


def live_deal(call: Call, asker: Asker, which: Card | str) -> Negotiation:
    talk = _any_deal(call, asker, which)
    if not talk.deal.live:
        raise Refusal(f"Deal {talk.deal.number} is finished: {messages.state_of(talk.deal)}.")
    if talk.campaign.status is Status.CLOSED:
        raise Refusal("Its campaign has closed.")
    return talk


def take_over(call: Call, asker: Asker, which: Card | str) -> Message:
    talk = live_deal(call, asker, which)
    if talk.deal.ground is not Ground.TAKEN_OVER:
        talk.escalate(Ground.TAKEN_OVER)
    talk.send_for(errands.INVITE, call.user_id)
    return _saved(talk, "it is yours, and I'm adding you to its thread. There, `/deal offer` names a price.")


def hand_back(call: Call, asker: Asker, which: Card | str) -> Message:
    talk = live_deal(call, asker, which)
    if talk.deal.state is not State.ESCALATED:
        raise Refusal(f"Deal {talk.deal.number} is with me already.")
    _check_budget(talk, talk.deal.offer)
    talk.bid(Event.RESUME_COUNTER, talk.deal.offer, offers.HANDED_BACK)
    return _saved(talk, "I have it again, and have restated our offer.")


def approve(call: Call, asker: Asker, card: Card) -> Message:
    talk = live_deal(call, asker, card)
    if (price := talk.deal.proposal) is None:
        raise Refusal("No counter waits for approval there.")
    _check_budget(talk, price)
    bargaining.counter(talk, Event.RESUME_COUNTER, ladder.Counter(price, talk.deal.proposal_step))
    return _saved(talk, f"I've offered {written(price, talk.campaign.currency)}.")


def offer(call: Call, asker: Asker, which: Card | str, typed: str, terms: Mapping[str, str]) -> Message:
    """`terms` may replace the deliverables, the due date and the payment terms."""
    talk = live_deal(call, asker, which)
    deal, currency = talk.deal, talk.campaign.currency
    price, ceiling = amount_of(typed, "price", currency), pricing.ceiling_price(talk.campaign, deal)
    if "cpm" in typed.lower():
        price = pricing.price(deal.views, price, currency)
    if price < deal.offer:
        raise Refusal(
            f"Our offers never fall, and the last was {written(deal.offer, currency)}. "
            "`/deal stop` withdraws it."
        )
    _check_budget(talk, price)
    if deal.state is not State.ESCALATED:
        talk.move(Event.ESCALATE, overruling=True, reason=Ground.TAKEN_OVER)
    if changed := {name: value for name, value in terms.items() if value != getattr(deal, name)}:
        talk.record(Happening.EDITED, words="; ".join(f"{name}: {value}" for name, value in changed.items()))
        talk.change(**changed, offer_number=deal.offer_number + 1)
    talk.bid(Event.RESUME_COUNTER, price, offers.FROM_THE_TEAM)
    above = f", which is above my own ceiling of {written(ceiling, currency)}" * (price > ceiling)
    return _saved(talk, f"I've offered {written(price, currency)}{above}.")


def answer(call: Call, asker: Asker, card: Card, text: str) -> Message:
    """A word to the creator that leaves the bargaining with the bot."""
    talk = live_deal(call, asker, card)
    if not text:
        raise Refusal("The answer is empty.")
    if talk.deal.thread_id is None:
        raise Refusal("That deal has no thread to answer in.")
    talk.pass_on(text, talk.deal.thread_id)
    talk.change(quiet_since=call.now, reminded=False)
    talk.report("answered", text)
    return _saved(talk, "your answer is in its thread.")


def join(call: Call, asker: Asker, card: Card) -> Message:
    talk = _any_deal(call, asker, card)
    if talk.deal.thread_id is None or talk.deal.creator_id is None:
        raise Refusal("That deal has no thread that I can add you to.")
    talk.send_for(errands.INVITE, call.user_id)
    talk.save()
    takes_over = " Writing there takes the deal over." * talk.deal.live
    return messages.done(talk.deal, f"I'm adding you to its thread.{takes_over}")


def stop(call: Call, asker: Asker, which: Card | str) -> Message:
    talk = live_deal(call, asker, which)
    talk.end(offers.STOPPED, "stopped")
    talk.report("stopped")
    return _saved(talk, "stopped, and its money is free again.")


def void(call: Call, asker: Asker, which: str, reason: str) -> Message:
    talk = _any_deal(call, asker, which)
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
        talk.send_for(errands.MAKE_THREAD, maybe_done=True)
    elif talk.deal.live and talk.deal.creator_id:  # who may have left the thread, or the server
        talk.send_for(errands.INVITE, talk.deal.creator_id)
    talk.save()
    return messages.done(talk.deal, what)
