"""What a creator writes in a deal's thread, and the buttons under an offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.core.context import Context, SystemContext
from bot.core.messages import Message
from bot.deals import cards, negotiation, offers
from bot.deals.negotiation import Negotiation
from bot.deals.setup import GONE
from domain.deals.campaign import Campaign, CampaignStatus
from domain.deals.deal import (
    Deal,
    DealState,
    EscalationReason,
    Happening,
    Interpretation,
    Move,
    Party,
    Positions,
)
from domain.deals.money import written
from domain.refusal import NotAllowed, OutOfRange, Refusal
from domain.time import DAY
from storage import chat, inbox, members
from storage.deals import campaigns, deals

LONG_TRAIL = 400  # entries, after which the managers take over
MAX_TRAIL = 2_000  # after which messages stay in the thread alone


QUIET_FOR = DAY  # once the managers know, the bot keeps out of their talk
_A_COURTESY = 5  # words at most


MAX_CALLS = 40  # for one deal


# -- Messages in a deal's thread. Each is handled once, with its reply and how far we have read.


@dataclass(frozen=True)
class ThreadMessage:
    thread_id: int
    message_id: int
    author_id: int
    text: str
    by_manager: bool = False
    legible: bool = True  # False where Discord withheld the text
    # What a model added.
    second_opinion: Interpretation | None = None
    rewordings: Mapping[str, str] = field(default_factory=dict)


def table_of(deal: Deal, campaign: Campaign) -> Positions:
    return Positions(campaign.currency, deal.offer, round(deal.views), deal.their_ask, deal.deliverables)


def read(text: str, table: Positions) -> Interpretation:
    from bot.deals.reading import read_message  # its patterns load only where deals are on

    return read_message(text, table)


def hear(ctx: SystemContext, said: ThreadMessage) -> None:
    if talk := play_through(ctx, said):
        talk.save()
        _remember(ctx, f"message:{said.message_id}")
    else:
        _hear_afterwards(ctx, said)
    deals.note_read(ctx.db, said.thread_id, said.message_id)


def deal_to_hear(ctx: SystemContext, said: ThreadMessage) -> Deal | None:
    """None where the message has been handled, or its thread has no live deal."""
    return _listening(ctx, said.thread_id, f"message:{said.message_id}")


def play_through(ctx: SystemContext, said: ThreadMessage) -> Negotiation | None:
    """Saves nothing. None for a message that calls for nothing."""
    deal = deal_to_hear(ctx, said)
    if deal and said.author_id == deal.creator_id:
        return _from_creator(Negotiation(ctx.db, ctx.now, deal), said)
    if deal and said.by_manager:
        talk = Negotiation(ctx.db, ctx.now, deal, manager_id=said.author_id)
        talk.record(Happening.SAID, words=said.text)
        talk.change(quiet_since=ctx.now)
        if deal.ground is not EscalationReason.TAKEN_OVER:
            talk.escalate(EscalationReason.TAKEN_OVER)
        return talk
    return None


def hear_edit(ctx: SystemContext, said: ThreadMessage, edited_at: str) -> None:
    """What was answered stays answered. The trail keeps both wordings."""
    event = f"edit:{said.message_id}:{edited_at}"
    deal = _listening(ctx, said.thread_id, event)
    if deal and said.author_id == deal.creator_id:
        talk = Negotiation(ctx.db, ctx.now, deal)
        talk.record(Happening.EDITED, Party.CREATOR, words=said.text)
        if deal.state is DealState.ESCALATED:
            talk.report("the creator edited a message", said.text)
        else:
            talk.say(offers.EDITED)
        talk.save()
        _remember(ctx, event)


def _hear_afterwards(ctx: SystemContext, said: ThreadMessage) -> None:
    deal = deals.in_thread(ctx.db, said.thread_id)
    if deal is None or deal.live or said.message_id <= deal.read_up_to or deal.entries >= MAX_TRAIL:
        return
    talk = Negotiation(ctx.db, ctx.now, deal)
    if said.author_id == deal.creator_id:
        creator_wrote(talk, said.text, read(said.text, table_of(deal, talk.campaign)).move)
    elif said.by_manager:
        keep_out(talk)


def _from_creator(talk: Negotiation, said: ThreadMessage) -> Negotiation:
    talk.record(Happening.SAID, Party.CREATOR, words=said.text)
    talk.rewordings = said.rewordings
    if talk.campaign.status is CampaignStatus.CLOSED:  # and its turn to be ended has not come yet
        talk.end(offers.CLOSED, "campaign closed")
    elif talk.deal.entries > LONG_TRAIL and talk.deal.state is not DealState.ESCALATED:
        talk.escalate(EscalationReason.TOO_LONG, said.text)
    elif said.text:
        reading = said.second_opinion or read(said.text, table_of(talk.deal, talk.campaign))
        negotiation.react(talk, reading, said.text, sure=said.second_opinion is None)
    else:
        _without_text(talk, legible=said.legible)
    return talk


def _without_text(talk: Negotiation, *, legible: bool) -> None:
    if legible:
        talk.report("the creator sent a file, or something else without text", answerable=True)
    if talk.deal.ground is not EscalationReason.TAKEN_OVER:
        talk.say(offers.NO_TEXT if legible else offers.ILLEGIBLE)
    if talk.deal.state is not DealState.ESCALATED:
        talk.change(quiet_since=talk.now, reminded=False)


def _listening(ctx: SystemContext, thread_id: int, event: str) -> Deal | None:
    deal = deals.in_thread(ctx.db, thread_id)
    open_to_it = deal and deal.live and deal.entries < MAX_TRAIL
    return deal if open_to_it and not inbox.find(ctx.db, f"deal {event}") else None


def _remember(ctx: SystemContext, event: str) -> None:
    inbox.record(ctx.db, f"deal {event}", None, inbox.Handled(), ctx.now + DAY)


# -- A thread whose deal has ended. No manager need be in it, so a change of mind would reach nobody.


def creator_wrote(talk: Negotiation, words: str, move: Move) -> None:
    deal = talk.deal
    courtesies = (Move.SMALL_TALK, Move.ACCEPT) if deal.stands else (Move.SMALL_TALK, Move.DECLINE)
    is_a_courtesy = move in courtesies and len(words.split()) <= _A_COURTESY
    if is_a_courtesy or (deal.reminded and talk.now < deal.quiet_since + QUIET_FOR):
        return
    talk.record(Happening.SAID, Party.CREATOR, words=words)
    talk.say(offers.PASSED_ON_AFTERWARDS)
    talk.tell_managers(cards.written_afterwards(deal, talk.campaign, words))
    keep_out(talk)


def keep_out(talk: Negotiation) -> None:
    talk.change(reminded=True, quiet_since=talk.now)
    talk.save()


# -- The buttons under an offer. The thread gets the real answer, and whoever pressed gets a short one.


def own_deal(ctx: Context, server_id: int, deal_id: str) -> Negotiation:
    deal = deals.get(ctx.db, deal_id)
    if deal is None or deal.server_id != server_id:
        raise Refusal(GONE)
    if deal.creator_id != ctx.user_id:
        raise NotAllowed("These buttons are for the creator whom this offer was made to.")
    if not deal.live:
        raise Refusal("This deal is already agreed." if deal.stands else "This deal has ended.")
    talk = Negotiation(ctx.db, ctx.now, deal)
    if talk.campaign.status is CampaignStatus.CLOSED:
        raise Refusal("This campaign has closed, so the offer is withdrawn.")
    return talk


def accept(ctx: Context, server_id: int, deal_id: str, offer_number: str, price: str) -> Message:
    talk = own_deal(ctx, server_id, deal_id)
    offer = written(talk.deal.offer, talk.campaign.currency)
    if (offer_number, price) != (str(talk.deal.offer_number), f"{talk.deal.offer:f}"):
        raise Refusal(f"That offer has been replaced. Please use the newest, which is for {offer}.")
    agreed = negotiation.accept(talk)
    talk.save()
    if agreed:
        return Message(f"Accepted at {offer}. Your receipt is in the thread.")
    return Message("I can't confirm that myself, so nothing is agreed yet. The team has been told.")


def decline(ctx: Context, server_id: int, deal_id: str) -> Message:
    talk = own_deal(ctx, server_id, deal_id)
    negotiation.decline(talk)
    talk.save()
    return Message("Declined. Thank you for letting us know.")


def ask_for_a_person(ctx: Context, server_id: int, deal_id: str) -> Message:
    talk = _with_room(own_deal(ctx, server_id, deal_id))
    talk.record(Happening.PRESSED, Party.CREATOR, reason="talk to a person")
    negotiation.react(talk, Interpretation(Move.WANTS_PERSON), "They pressed Talk to a person.")
    talk.save()
    return Message("The team has been told.")


def counter(ctx: Context, server_id: int, deal_id: str, typed: str) -> Message:
    talk = _with_room(own_deal(ctx, server_id, deal_id))
    reading = _read_form(talk, typed)
    talk.record(Happening.SAID, Party.CREATOR, words=typed)
    if reading.move is Move.ASK and reading.amount:  # the form leaves no message of theirs in the thread
        talk.preface = offers.countered(reading.amount, talk.campaign.currency)
    negotiation.react(talk, reading, typed)
    talk.save()
    return Message("Got it. My answer is in the thread.")


def _with_room(talk: Negotiation) -> Negotiation:
    if talk.deal.entries >= MAX_TRAIL:
        raise Refusal("This conversation is too long for me to add to. Please write to the team.")
    return talk


def _read_form(talk: Negotiation, typed: str) -> Interpretation:
    """A form can be filled in again, so what is not understood is refused, and counts for nothing."""
    from bot.deals.formats import typed_amount

    reading = read(typed, table_of(talk.deal, talk.campaign))
    try:
        amount = typed_amount(typed, "rate", talk.campaign.currency)
    except Refusal as refusal:
        if isinstance(refusal, OutOfRange) or reading.move not in (Move.ASK, Move.OTHER_CURRENCY):
            raise
        return reading
    return reading if "cpm" in typed.lower() else Interpretation(Move.ASK, amount)


# -- When a model is asked about a creator's message. It never sees a limit, and never sets a price.


def table_for_model(ctx: SystemContext, said: ThreadMessage) -> Positions | None:
    """None where the model is not to be asked."""
    terms, deal = ctx.installation.model, deal_to_hear(ctx, said)
    if not (terms and deal and said.text and said.author_id == deal.creator_id):
        return None
    member, campaign = members.get(ctx.db, said.author_id), campaigns.get(ctx.db, deal.campaign_id)
    spent = deal.model_calls >= MAX_CALLS or chat.total_calls_on(ctx.db, ctx.now // DAY) >= terms.daily_calls
    if campaign is None or spent or deal.state is DealState.ESCALATED or (member and not member.uses_model):
        return None
    return table_of(deal, campaign)


def count_call(ctx: SystemContext, said: ThreadMessage) -> bool:
    """False where the call is not to be made after all."""
    deal = deals.in_thread(ctx.db, said.thread_id)
    if deal is None or table_for_model(ctx, said) is None:
        return False
    deals.count_model_call(ctx.db, deal)
    chat.add_to_total_calls(ctx.db, ctx.now // DAY)
    return True
