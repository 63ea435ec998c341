"""One deal during one transaction, and what the bot does about each thing that a creator can mean."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from bot.core.context import SystemContext
from bot.core.messages import Message, to_json
from bot.deals import cards, offers
from domain.deals import campaign as campaign_rules
from domain.deals import deal
from domain.deals.campaign import Campaign, CampaignStatus, Setup
from domain.deals.deal import (
    Deal,
    DealEvent,
    DealState,
    EscalationReason,
    Happening,
    Interpretation,
    Move,
    Party,
    Topic,
    TrailEntry,
    following,
)
from domain.deals.money import written
from domain.time import DAY
from storage import jobs, outbox
from storage.deals import campaigns, deals, thread_jobs
from storage.deals import outbox as stored_outbox
from storage.jobs import Job
from storage.session import Session

NEVER_STALE = 2**62  # a deal's letters wait for as long as it takes

SILENCE = "deal_silence"  # its subject is a deal
CAMPAIGN = "campaign_work"  # its subject is a campaign
ABSENCE = "deal_absence"  # its subject is a server


# -- One deal during one unit. Changes are gathered, so that it can also be played through without saving.


class Negotiation:
    def __init__(
        self, db: Session, now: int, deal: Deal, *, manager_id: int | None = None, new: bool = False
    ) -> None:
        campaign, setup = campaigns.get(db, deal.campaign_id), campaigns.get_setup(db, deal.server_id)
        assert campaign
        assert setup
        self.db, self.now, self.deal, self.setup = db, now, deal, setup
        self.rewordings: Mapping[str, str] = {}  # a model's, by the draft that each was written for
        self.draft = ""  # the words that led to an offer
        self.preface = ""  # goes before the next message to the creator
        self._manager_id = manager_id
        self._saved, self._saved_campaign = None if new else deal, campaign
        self._entries: list[TrailEntry] = []
        self._letters: list[tuple[int, Message]] = []
        self._errands: list[thread_jobs.ThreadJob] = []

    @property
    def campaign(self) -> Campaign:
        """With the tracker as it is after the changes so far."""
        campaign = self._saved_campaign
        return replace(campaign, tracker=campaign.tracker.after(self._saved, self.deal))

    @property
    def available(self) -> Decimal:
        """What the budget has for this deal."""
        return self.campaign.left + (self.deal.offer if self.deal.reserved else 0)

    def affords(self, price: Decimal) -> bool:
        return price <= self.available

    def change(self, **fields: Any) -> None:
        self.deal = replace(self.deal, **fields)

    def record(self, kind: str, party: Party | None = None, **details: Any) -> None:
        party = party or (Party.MANAGER if self._manager_id else Party.BOT)
        manager_id = self._manager_id if party is Party.MANAGER else None
        self.change(entries=self.deal.entries + 1)
        self._entries.append(
            TrailEntry(self.deal.id, self.deal.entries, self.now, kind, party, manager_id, **details)
        )

    def move(
        self, event: DealEvent, party: Party | None = None, *, overruling: bool = False, **details: Any
    ) -> None:
        state = following(self.deal.state, event, overruling=overruling)
        self.record(event, party, from_state=self.deal.state, to_state=state, **details)
        self.change(state=state, ground=None, proposal=None, held=False, quiet_since=self.now, reminded=False)
        if state in (DealState.STALE, DealState.AGREED, DealState.REJECTED):
            self.change(reserved=False)

    def bid(self, event: DealEvent, price: Decimal, lead: str) -> None:
        """The only way to a new offer, and so the last guard of the budget."""
        if price < self.deal.offer or not self.affords(price):
            raise AssertionError("an offer may neither fall nor pass the budget")
        newer = price != self.deal.offer
        self.move(event, amount=price)
        self.change(offer=price, reserved=True, offer_number=self.deal.offer_number + newer)
        self.show_offer(lead, ping=event is DealEvent.RESUME_COUNTER)  # which comes long after they wrote

    def escalate(self, ground: EscalationReason, words: str = "", proposal: Decimal | None = None) -> None:
        # Taking over brings no new card, so the buttons of the one that is there must go on working.
        new_card = ground is not EscalationReason.TAKEN_OVER or self.deal.state is not DealState.ESCALATED
        if self.deal.state is DealState.ESCALATED:
            self.record(Happening.FLAGGED, reason=ground)
        else:
            self.move(DealEvent.ESCALATE, overruling=True, reason=ground, amount=proposal)
        self.change(
            ground=ground,
            proposal=proposal,
            escalations=self.deal.escalations + new_card,
            quiet_since=self.now,
        )
        self.say(offers.handing_over(ground))
        if ground is EscalationReason.TAKEN_OVER:
            self.report("taken over")
        else:
            self.tell_managers(cards.escalation(self.deal, self.campaign, self.setup, words))

    def end(self, farewell: str, reason: str, party: Party | None = None) -> None:
        self.move(DealEvent.REJECT, party, overruling=party is not Party.CREATOR, reason=reason)
        self.say(farewell)

    def show_offer(self, lead: str, *, ping: bool = False) -> None:
        """`lead` has a place for the amount."""
        self.draft = lead.format(written(self.deal.offer, self.campaign.currency))
        text = self._prefaced(self.rewordings.get(self.draft, self.draft))
        message = offers.offer(text, self.deal, self.campaign)
        self.tell_creator(offers.notifying(message, self.deal) if ping else message)

    def say(self, text: str, *, ping: bool = False) -> None:
        if text := self._prefaced(text):
            message = offers.said(text)
            self.tell_creator(offers.notifying(message, self.deal) if ping else message)

    def pass_on(self, words: str, thread_id: int) -> None:
        """A manager's. The trail has them under that name alone, where an erasure finds them."""
        self.record(Happening.SAID, words=words)
        self._letters.append((thread_id, offers.notifying(offers.team_answers(words), self.deal)))

    def tell_creator(self, message: Message) -> None:
        """Without a thread it is dropped: a new thread begins with where the deal stands."""
        if self.deal.thread_id:
            words = "\n".join(filter(None, (message.text, message.title, message.body)))
            self.record(Happening.SAID, Party.BOT, words=words)
            supersedes = bool(message.rows) or not self.deal.live
            self._letters.append((self.deal.thread_id, replace(message, supersedes=supersedes)))

    def report(self, what: str, words: str = "", *, answerable: bool = False) -> None:
        note = cards.note(self.deal, self.campaign, what, words, self._manager_id)
        self.tell_managers(replace(note, rows=(cards.replies(self.deal),)) if answerable else note)

    def tell_managers(self, message: Message) -> None:
        self._letters.append((self.setup.escalations_id, message))

    def send_for(self, kind: str, user_id: int = 0, *, maybe_done: bool = False) -> None:
        self._errands.append(
            thread_jobs.ThreadJob(self.deal.id, kind, user_id, self.deal.server_id, int(maybe_done))
        )

    def save(self) -> None:
        if (
            self._saved
            and self._saved.state is DealState.ESCALATED
            and self.deal.state is not DealState.ESCALATED
        ):
            self._settle_card()
        db, deal, campaign = self.db, self.deal, self.campaign
        deals.save(db, deal)
        if campaign != self._saved_campaign:
            campaigns.save(db, campaign)
        deals.add_entry(db, deal.server_id, self._entries)
        for channel_id, message in self._letters:
            stored_outbox.add(db, deal.id, channel_id, to_json(message), NEVER_STALE)
        if self._saved and self._saved.live and not deal.live:  # a manager may still be invited afterwards
            thread_jobs.remove_all(db, deal.id)
        for errand in self._errands:
            thread_jobs.add(db, errand)
        if due_at := campaign_rules.next_at(deal, campaign):
            jobs.schedule(db, Job(SILENCE, None, due_at, deal.id))
        else:
            jobs.cancel(db, Job(SILENCE, None, 0, deal.id))

    def _settle_card(self) -> None:
        """The other managers see what became of the escalation, which loses its buttons."""
        channel = self.setup.escalations_id
        if all(to != channel for to, _ in self._letters):
            self.report(cards.outcome(self.deal, self.campaign))
        self._letters = [
            (to, replace(message, supersedes=True) if to == channel else message)
            for to, message in self._letters
        ]

    def _prefaced(self, text: str) -> str:
        preface, self.preface = self.preface, ""
        return f"{preface}\n{text}".strip()


# -- What the bot does about each thing that a creator can mean.


_GROUNDS = {
    Move.WANTS_PERSON: EscalationReason.WANTS_PERSON,
    Move.LEGAL: EscalationReason.LEGAL,
    Move.HOSTILE: EscalationReason.HOSTILE,
    Move.OTHER_DELIVERABLES: EscalationReason.OTHER_DELIVERABLES,
    Move.OTHER_CURRENCY: EscalationReason.OTHER_CURRENCY,
}


def react(talk: Negotiation, reading: Interpretation, words: str, *, sure: bool = True) -> None:
    """Where a model alone has read the words, they end nothing."""
    if talk.deal.state is DealState.ESCALATED:
        _relay(talk, reading, words, sure=sure)
        return
    unclear_again = reading.move is Move.UNCLEAR and talk.deal.unclear
    talk.change(
        unclear=reading.move is Move.UNCLEAR and not unclear_again, quiet_since=talk.now, reminded=False
    )
    if ground := EscalationReason.UNCLEAR if unclear_again else _GROUNDS.get(reading.move):
        talk.move(DealEvent.RECEIVE_REPLY, Party.CREATOR)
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
    if campaign.status is CampaignStatus.PAUSED:
        talk.change(held=True)
        talk.say(offers.PAUSED)
        return
    answer = deal.answer(before, ask, campaign_rules.ceiling_price(campaign, before), campaign.currency)
    talk.move(DealEvent.RECEIVE_REPLY, Party.CREATOR, amount=ask)
    talk.change(lowest_ask=min(ask, before.lowest_ask or ask))
    if isinstance(answer, EscalationReason):
        talk.escalate(answer, words)
    elif not talk.affords(answer.price):
        talk.escalate(EscalationReason.NO_BUDGET, words)
    elif campaign.approve and answer.uses_round:
        talk.change(proposal_step=answer.step)
        talk.escalate(EscalationReason.APPROVAL, words, answer.price)
    else:
        counter(talk, DealEvent.SEND_COUNTER, answer)


def counter(talk: Negotiation, event: DealEvent, answer: deal.Counter) -> None:
    deal = talk.deal
    if not answer.uses_round:
        lead = offers.COVERS
    elif answer.price == deal.their_ask:
        lead = offers.MEETS
    elif answer.price == deal.offer:
        lead = offers.HOLDS
    else:
        lead = offers.FROM_THE_TEAM if event is DealEvent.RESUME_COUNTER else offers.RAISES[deal.round]
    talk.change(step=answer.step, round=deal.round + answer.uses_round)
    talk.bid(event, answer.price, lead)


def accept(talk: Negotiation) -> bool:
    """False where the budget cannot cover it."""
    if talk.deal.state is not DealState.ESCALATED:
        talk.move(DealEvent.RECEIVE_REPLY, Party.CREATOR)
    if not talk.affords(talk.deal.offer):
        if talk.deal.ground is not EscalationReason.NO_BUDGET:
            talk.escalate(EscalationReason.NO_BUDGET, "They pressed Accept.")
        return False
    talk.move(DealEvent.ACCEPT, Party.CREATOR, amount=talk.deal.offer)
    talk.tell_creator(offers.thanks(talk.deal, talk.campaign))
    talk.tell_managers(cards.receipt(talk.deal, talk.campaign))
    return True


def decline(talk: Negotiation, words: str = "") -> None:
    if talk.deal.state is not DealState.ESCALATED:
        talk.move(DealEvent.RECEIVE_REPLY, Party.CREATOR)
    talk.end(offers.DECLINED, "declined", Party.CREATOR)
    talk.report("declined", words)


def _note_ask(talk: Negotiation, ask: Decimal) -> None:
    """One that drew no counter may be repeated to draw it, but counts as soon as they go back above it."""
    earlier = talk.deal.their_ask
    if earlier and earlier < ask:
        talk.change(lowest_ask=min(earlier, talk.deal.lowest_ask or earlier))
    talk.change(their_ask=ask)


def _answer_questions(talk: Negotiation, reading: Interpretation, words: str) -> None:
    topics = reading.topics or ((Topic.OTHER,) if reading.move is Move.QUESTION else ())
    answer, for_the_team = offers.to_questions(topics, talk.deal, talk.campaign)
    talk.preface = f"{talk.preface}\n{answer}".strip()
    if for_the_team:
        talk.report("a question that I can't answer", words, answerable=True)


def _converse(talk: Negotiation, reading: Interpretation, words: str) -> None:
    lead = {Move.ACCEPT: offers.CONFIRM, Move.DECLINE: offers.IF_DECLINING}.get(reading.move)
    if talk.deal.state is DealState.STALE:
        talk.move(DealEvent.RECEIVE_REPLY, Party.CREATOR)
        if talk.affords(talk.deal.offer):
            talk.bid(DealEvent.SEND_COUNTER, talk.deal.offer, lead or offers.WELCOME_BACK)
        else:
            talk.escalate(EscalationReason.NO_BUDGET, words)
    elif lead:
        talk.show_offer(lead)
    elif reading.move is Move.UNCLEAR:
        guess, question = reading.amount, offers.NAME_A_PRICE if reading.wants_more else offers.UNCLEAR
        talk.say(offers.did_you_mean(guess, talk.campaign.currency) if guess else question)
    else:
        talk.say("" if talk.preface else offers.SMALL_TALK)


def _relay(talk: Negotiation, reading: Interpretation, words: str, *, sure: bool) -> None:
    # With a manager in the thread, "no thanks" may answer their question and not the deal.
    with_a_person = talk.deal.ground is EscalationReason.TAKEN_OVER
    if reading.move is Move.DECLINE and sure and not with_a_person:
        decline(talk, words)
        return
    if reading.move is Move.ASK and reading.amount:
        _note_ask(talk, reading.amount)
        # Nobody should approve more than they ask.
        if talk.deal.proposal and reading.amount < talk.deal.proposal:
            talk.change(proposal_step=talk.deal.step)
            talk.escalate(EscalationReason.APPROVAL, words, max(reading.amount, talk.deal.offer))
            return
    talk.report("the creator wrote", words, answerable=not with_a_person)
    if reading.move in (Move.ACCEPT, Move.DECLINE):
        talk.show_offer(offers.CONFIRM if reading.move is Move.ACCEPT else offers.IF_DECLINING)
    else:
        talk.say("" if with_a_person else offers.PASSED_ON)


# -- What the managers are told of no deal in particular.


def tell_managers(ctx: SystemContext, setup: Setup, message: Message) -> None:
    outbox.add(ctx.db, None, f"{outbox.CHANNEL}:{setup.escalations_id}", to_json(message), ctx.now + DAY)
