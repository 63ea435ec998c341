"""What the bot does about each thing that a creator can mean."""

from decimal import Decimal

from bot.messages.deals import answers, cards, offers
from bot.services.deals.negotiation import Negotiation
from domain.deals import ladder, pricing
from domain.deals.campaign import Status
from domain.deals.meaning import Move, Reading, Topic
from domain.deals.model import Ground, Party
from domain.deals.states import Event, State

_GROUNDS = {
    Move.WANTS_PERSON: Ground.WANTS_PERSON,
    Move.LEGAL: Ground.LEGAL,
    Move.HOSTILE: Ground.HOSTILE,
    Move.OTHER_DELIVERABLES: Ground.OTHER_DELIVERABLES,
    Move.OTHER_CURRENCY: Ground.OTHER_CURRENCY,
}


def react(talk: Negotiation, reading: Reading, words: str, *, sure: bool = True) -> None:
    """Where a model alone has read the words, they end nothing."""
    if talk.deal.state is State.ESCALATED:
        _relay(talk, reading, words, sure=sure)
        return
    unclear_again = reading.move is Move.UNCLEAR and talk.deal.unclear
    talk.change(
        unclear=reading.move is Move.UNCLEAR and not unclear_again, quiet_since=talk.now, reminded=False
    )
    if ground := Ground.UNCLEAR if unclear_again else _GROUNDS.get(reading.move):
        talk.move(Event.RECEIVE_REPLY, Party.CREATOR)
        talk.escalate(ground, words)
    elif reading.move is Move.DECLINE and sure:
        decline(talk, words)
    elif reading.move is Move.ASK and reading.amount:
        _answer_questions(talk, reading, words)
        bargain(talk, reading.amount, words)
    else:
        _answer_questions(talk, reading, words)
        _converse(talk, reading, words)


def bargain(talk: Negotiation, ask: Decimal, words: str) -> None:
    _note_ask(talk, ask)
    before, campaign = talk.deal, talk.campaign
    if campaign.status is Status.PAUSED:
        talk.change(held=True)
        talk.say(offers.PAUSED)
        return
    answer = ladder.answer(before, ask, pricing.ceiling_price(campaign, before), campaign.currency)
    talk.move(Event.RECEIVE_REPLY, Party.CREATOR, amount=ask)
    talk.change(lowest_ask=min(ask, before.lowest_ask or ask))
    if isinstance(answer, Ground):
        talk.escalate(answer, words)
    elif not talk.affords(answer.price):
        talk.escalate(Ground.NO_BUDGET, words)
    elif campaign.approve and answer.uses_round:
        talk.change(proposal_step=answer.step)
        talk.escalate(Ground.APPROVAL, words, answer.price)
    else:
        counter(talk, Event.SEND_COUNTER, answer)


def counter(talk: Negotiation, event: Event, answer: ladder.Counter) -> None:
    deal = talk.deal
    if not answer.uses_round:
        lead = offers.COVERS
    elif answer.price == deal.their_ask:
        lead = offers.MEETS
    elif answer.price == deal.offer:
        lead = offers.HOLDS
    else:
        lead = offers.FROM_THE_TEAM if event is Event.RESUME_COUNTER else offers.RAISES[deal.round]
    talk.change(step=answer.step, round=deal.round + answer.uses_round)
    talk.bid(event, answer.price, lead)


def accept(talk: Negotiation) -> bool:
    """False where the budget cannot cover it."""
    if talk.deal.state is not State.ESCALATED:
        talk.move(Event.RECEIVE_REPLY, Party.CREATOR)
    if not talk.affords(talk.deal.offer):
        if talk.deal.ground is not Ground.NO_BUDGET:
            talk.escalate(Ground.NO_BUDGET, "They pressed Accept.")
        return False
    talk.move(Event.ACCEPT, Party.CREATOR, amount=talk.deal.offer)
    talk.tell_creator(offers.thanks(talk.deal, talk.campaign))
    talk.tell_managers(cards.receipt(talk.deal, talk.campaign))
    return True


def decline(talk: Negotiation, words: str = "") -> None:
    if talk.deal.state is not State.ESCALATED:
        talk.move(Event.RECEIVE_REPLY, Party.CREATOR)
    talk.end(offers.DECLINED, "declined", Party.CREATOR)
    talk.report("declined", words)


def _note_ask(talk: Negotiation, ask: Decimal) -> None:
    """One that drew no counter may be repeated to draw it, but counts as soon as they go back above it."""
    earlier = talk.deal.their_ask
    if earlier and earlier < ask:
        talk.change(lowest_ask=min(earlier, talk.deal.lowest_ask or earlier))
    talk.change(their_ask=ask)


def _answer_questions(talk: Negotiation, reading: Reading, words: str) -> None:
    topics = reading.topics or ((Topic.OTHER,) if reading.move is Move.QUESTION else ())
    answer, for_the_team = answers.to_questions(topics, talk.deal, talk.campaign)
    talk.preface = f"{talk.preface}\n{answer}".strip()
    if for_the_team:
        talk.report("a question that I can't answer", words, answerable=True)


def _converse(talk: Negotiation, reading: Reading, words: str) -> None:
    lead = {Move.ACCEPT: offers.CONFIRM, Move.DECLINE: offers.IF_DECLINING}.get(reading.move)
    if talk.deal.state is State.STALE:
        talk.move(Event.RECEIVE_REPLY, Party.CREATOR)
        if talk.affords(talk.deal.offer):
            talk.bid(Event.SEND_COUNTER, talk.deal.offer, lead or offers.WELCOME_BACK)
        else:
            talk.escalate(Ground.NO_BUDGET, words)
    elif lead:
        talk.show_offer(lead)
    elif reading.move is Move.UNCLEAR:
        guess, question = reading.amount, offers.NAME_A_PRICE if reading.wants_more else offers.UNCLEAR
        talk.say(offers.did_you_mean(guess, talk.campaign.currency) if guess else question)
    else:
        talk.say("" if talk.preface else offers.SMALL_TALK)


def _relay(talk: Negotiation, reading: Reading, words: str, *, sure: bool) -> None:
    # With a manager in the thread, "no thanks" may answer their question and not the deal.
    with_a_person = talk.deal.ground is Ground.TAKEN_OVER
    if reading.move is Move.DECLINE and sure and not with_a_person:
        decline(talk, words)
        return
    if reading.move is Move.ASK and reading.amount:
        _note_ask(talk, reading.amount)
        # Nobody should approve more than they ask.
        if talk.deal.proposal and reading.amount < talk.deal.proposal:
            talk.change(proposal_step=talk.deal.step)
            talk.escalate(Ground.APPROVAL, words, max(reading.amount, talk.deal.offer))
            return
    talk.report("the creator wrote", words, answerable=not with_a_person)
    if reading.move in (Move.ACCEPT, Move.DECLINE):
        talk.show_offer(offers.CONFIRM if reading.move is Move.ACCEPT else offers.IF_DECLINING)
    else:
        talk.say("" if with_a_person else offers.PASSED_ON)
