"""The buttons under an offer. The thread gets the real answer, and whoever pressed gets a short one."""

from bot.messages.deals import offers
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.deals import bargaining, hearing
from bot.services.deals.access import GONE
from bot.services.deals.negotiation import Negotiation
from domain.deals.campaign import Status
from domain.deals.meaning import Move, Reading
from domain.deals.model import Happening, Party
from domain.deals.money import written
from domain.refusal import NotAllowed, OutOfRange, Refusal
from storage.deals import deals


def own_deal(call: Call, server_id: int, deal_id: str) -> Negotiation:
    deal = deals.get(call.db, deal_id)
    if deal is None or deal.server_id != server_id:
        raise Refusal(GONE)
    if deal.creator_id != call.user_id:
        raise NotAllowed("These buttons are for the creator whom this offer was made to.")
    if not deal.live:
        raise Refusal("This deal is already agreed." if deal.stands else "This deal has ended.")
    talk = Negotiation(call.db, call.now, deal)
    if talk.campaign.status is Status.CLOSED:
        raise Refusal("This campaign has closed, so the offer is withdrawn.")
    return talk


def accept(call: Call, server_id: int, deal_id: str, offer_number: str, price: str) -> Message:
    talk = own_deal(call, server_id, deal_id)
    offer = written(talk.deal.offer, talk.campaign.currency)
    if (offer_number, price) != (str(talk.deal.offer_number), f"{talk.deal.offer:f}"):
        raise Refusal(f"That offer has been replaced. Please use the newest, which is for {offer}.")
    agreed = bargaining.accept(talk)
    talk.save()
    if agreed:
        return Message(f"Accepted at {offer}. Your receipt is in the thread.")
    return Message("I can't confirm that myself, so nothing is agreed yet. The team has been told.")


def decline(call: Call, server_id: int, deal_id: str) -> Message:
    talk = own_deal(call, server_id, deal_id)
    bargaining.decline(talk)
    talk.save()
    return Message("Declined. Thank you for letting us know.")


def ask_for_a_person(call: Call, server_id: int, deal_id: str) -> Message:
    talk = _with_room(own_deal(call, server_id, deal_id))
    talk.record(Happening.PRESSED, Party.CREATOR, reason="talk to a person")
    bargaining.react(talk, Reading(Move.WANTS_PERSON), "They pressed Talk to a person.")
    talk.save()
    return Message("The team has been told.")


def counter(call: Call, server_id: int, deal_id: str, typed: str) -> Message:
    talk = _with_room(own_deal(call, server_id, deal_id))
    reading = _read_form(talk, typed)
    talk.record(Happening.SAID, Party.CREATOR, words=typed)
    if reading.move is Move.ASK and reading.amount:  # the form leaves no message of theirs in the thread
        talk.preface = offers.countered(reading.amount, talk.campaign.currency)
    bargaining.react(talk, reading, typed)
    talk.save()
    return Message("Got it. My answer is in the thread.")


def _with_room(talk: Negotiation) -> Negotiation:
    if talk.deal.entries >= hearing.LONGEST_TRAIL:
        raise Refusal("This conversation is too long for me to add to. Please write to the team.")
    return talk


def _read_form(talk: Negotiation, typed: str) -> Reading:
    """A form can be filled in again, so what is not understood is refused, and counts for nothing."""
    from bot.formats.deals.figures import typed_amount

    reading = hearing.read(typed, hearing.table_of(talk.deal, talk.campaign))
    try:
        amount = typed_amount(typed, "rate", talk.campaign.currency)
    except Refusal as refusal:
        if isinstance(refusal, OutOfRange) or reading.move not in (Move.ASK, Move.OTHER_CURRENCY):
            raise
        return reading
    return reading if "cpm" in typed.lower() else Reading(Move.ASK, amount)
