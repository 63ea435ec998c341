"""Messages in a deal's thread. Each is handled once, with its reply and how far we have read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.messages.deals import offers
from bot.services.call import Call
from bot.services.deals import afterwards, bargaining
from bot.services.deals.negotiation import Negotiation
from domain.deals.campaign import Campaign, Status
from domain.deals.meaning import Reading, Table
from domain.deals.model import Deal, Ground, Happening, Party
from domain.deals.states import State
from domain.time import DAY
from storage import inbox
from storage.deals import deals

LONG_TRAIL = 400  # entries, after which the managers take over
LONGEST_TRAIL = 2_000  # after which messages stay in the thread alone


@dataclass(frozen=True)
class Said:
    thread_id: int
    message_id: int
    author_id: int
    text: str
    by_manager: bool = False
    legible: bool = True  # False where Discord withheld the text
    # What a model added.
    second_opinion: Reading | None = None
    rewordings: Mapping[str, str] = field(default_factory=dict)


def table_of(deal: Deal, campaign: Campaign) -> Table:
    return Table(campaign.currency, deal.offer, round(deal.views), deal.their_ask, deal.deliverables)


def read(text: str, table: Table) -> Reading:
    from bot.formats.deals.creator_messages import read_message  # its patterns load only where deals are on

    return read_message(text, table)


def hear(call: Call, said: Said) -> None:
    if talk := play_through(call, said):
        talk.save()
        _remember(call, f"message:{said.message_id}")
    else:
        _hear_afterwards(call, said)
    deals.note_read(call.db, said.thread_id, said.message_id)


def deal_to_hear(call: Call, said: Said) -> Deal | None:
    """None where the message has been handled, or its thread has no live deal."""
    return _listening(call, said.thread_id, f"message:{said.message_id}")


def play_through(call: Call, said: Said) -> Negotiation | None:
    """Saves nothing. None for a message that calls for nothing."""
    deal = deal_to_hear(call, said)
    if deal and said.author_id == deal.creator_id:
        return _from_creator(Negotiation(call.db, call.now, deal), said)
    if deal and said.by_manager:
        talk = Negotiation(call.db, call.now, deal, manager_id=said.author_id)
        talk.record(Happening.SAID, words=said.text)
        talk.change(quiet_since=call.now)
        if deal.ground is not Ground.TAKEN_OVER:
            talk.escalate(Ground.TAKEN_OVER)
        return talk
    return None


def hear_edit(call: Call, said: Said, edited_at: str) -> None:
    """What was answered stays answered. The trail keeps both wordings."""
    event = f"edit:{said.message_id}:{edited_at}"
    deal = _listening(call, said.thread_id, event)
    if deal and said.author_id == deal.creator_id:
        talk = Negotiation(call.db, call.now, deal)
        talk.record(Happening.EDITED, Party.CREATOR, words=said.text)
        if deal.state is State.ESCALATED:
            talk.report("the creator edited a message", said.text)
        else:
            talk.say(offers.EDITED)
        talk.save()
        _remember(call, event)


def _hear_afterwards(call: Call, said: Said) -> None:
    deal = deals.in_thread(call.db, said.thread_id)
    if deal is None or deal.live or said.message_id <= deal.read_up_to or deal.entries >= LONGEST_TRAIL:
        return
    talk = Negotiation(call.db, call.now, deal)
    if said.author_id == deal.creator_id:
        afterwards.creator_wrote(talk, said.text, read(said.text, table_of(deal, talk.campaign)).move)
    elif said.by_manager:
        afterwards.keep_out(talk)


def _from_creator(talk: Negotiation, said: Said) -> Negotiation:
    talk.record(Happening.SAID, Party.CREATOR, words=said.text)
    talk.rewordings = said.rewordings
    if talk.campaign.status is Status.CLOSED:  # and its turn to be ended has not come yet
        talk.end(offers.CLOSED, "campaign closed")
    elif talk.deal.entries > LONG_TRAIL and talk.deal.state is not State.ESCALATED:
        talk.escalate(Ground.TOO_LONG, said.text)
    elif said.text:
        reading = said.second_opinion or read(said.text, table_of(talk.deal, talk.campaign))
        bargaining.react(talk, reading, said.text, sure=said.second_opinion is None)
    else:
        _without_text(talk, legible=said.legible)
    return talk


def _without_text(talk: Negotiation, *, legible: bool) -> None:
    if legible:
        talk.report("the creator sent a file, or something else without text", answerable=True)
    if talk.deal.ground is not Ground.TAKEN_OVER:
        talk.say(offers.NO_TEXT if legible else offers.ILLEGIBLE)
    if talk.deal.state is not State.ESCALATED:
        talk.change(quiet_since=talk.now, reminded=False)


def _listening(call: Call, thread_id: int, event: str) -> Deal | None:
    deal = deals.in_thread(call.db, thread_id)
    open_to_it = deal and deal.live and deal.entries < LONGEST_TRAIL
    return deal if open_to_it and not inbox.find(call.db, f"deal {event}") else None


def _remember(call: Call, event: str) -> None:
    inbox.record(call.db, f"deal {event}", None, inbox.Handled(), call.now + DAY)
