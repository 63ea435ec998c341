"""One deal during one unit. Changes are gathered, so that it can also be played through without saving."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from bot.messages.deals import cards, offers
from bot.messages.model import Message, to_json
from bot.services.deals import job_kinds
from domain.deals import silence
from domain.deals.campaign import Campaign
from domain.deals.model import Deal, Entry, Ground, Happening, Party
from domain.deals.money import written
from domain.deals.states import Event, State, following
from storage import jobs
from storage.deals import campaigns, deals, errands, letters, setups, trail
from storage.jobs import Job
from storage.session import Session

NEVER_STALE = 2**62  # a deal's letters wait for as long as it takes


class Negotiation:
    def __init__(
        self, db: Session, now: int, deal: Deal, *, manager_id: int | None = None, new: bool = False
    ) -> None:
        campaign, setup = campaigns.get(db, deal.campaign_id), setups.get(db, deal.server_id)
        assert campaign
        assert setup
        self.db, self.now, self.deal, self.setup = db, now, deal, setup
        self.rewordings: Mapping[str, str] = {}  # a model's, by the draft that each was written for
        self.draft = ""  # the words that led to an offer
        self.preface = ""  # goes before the next message to the creator
        self._manager_id = manager_id
        self._saved, self._saved_campaign = None if new else deal, campaign
        self._entries: list[Entry] = []
        self._letters: list[tuple[int, Message]] = []
        self._errands: list[errands.Errand] = []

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
            Entry(self.deal.id, self.deal.entries, self.now, kind, party, manager_id, **details)
        )

    def move(
        self, event: Event, party: Party | None = None, *, overruling: bool = False, **details: Any
    ) -> None:
        state = following(self.deal.state, event, overruling=overruling)
        self.record(event, party, from_state=self.deal.state, to_state=state, **details)
        self.change(state=state, ground=None, proposal=None, held=False, quiet_since=self.now, reminded=False)
        if state in (State.STALE, State.AGREED, State.REJECTED):
            self.change(reserved=False)

    def bid(self, event: Event, price: Decimal, lead: str) -> None:
        """The only way to a new offer, and so the last guard of the budget."""
        if price < self.deal.offer or not self.affords(price):
            raise AssertionError("an offer may neither fall nor pass the budget")
        newer = price != self.deal.offer
        self.move(event, amount=price)
        self.change(offer=price, reserved=True, offer_number=self.deal.offer_number + newer)
        self.show_offer(lead, ping=event is Event.RESUME_COUNTER)  # which comes long after they wrote

    def escalate(self, ground: Ground, words: str = "", proposal: Decimal | None = None) -> None:
        # Taking over brings no new card, so the buttons of the one that is there must go on working.
        new_card = ground is not Ground.TAKEN_OVER or self.deal.state is not State.ESCALATED
        if self.deal.state is State.ESCALATED:
            self.record(Happening.FLAGGED, reason=ground)
        else:
            self.move(Event.ESCALATE, overruling=True, reason=ground, amount=proposal)
        self.change(
            ground=ground,
            proposal=proposal,
            escalations=self.deal.escalations + new_card,
            quiet_since=self.now,
        )
        self.say(offers.handing_over(ground))
        if ground is Ground.TAKEN_OVER:
            self.report("taken over")
        else:
            self.tell_managers(cards.escalation(self.deal, self.campaign, self.setup, words))

    def end(self, farewell: str, reason: str, party: Party | None = None) -> None:
        self.move(Event.REJECT, party, overruling=party is not Party.CREATOR, reason=reason)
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
            errands.Errand(self.deal.id, kind, user_id, self.deal.server_id, int(maybe_done))
        )

    def save(self) -> None:
        if self._saved and self._saved.state is State.ESCALATED and self.deal.state is not State.ESCALATED:
            self._settle_card()
        db, deal, campaign = self.db, self.deal, self.campaign
        deals.save(db, deal)
        if campaign != self._saved_campaign:
            campaigns.save(db, campaign)
        trail.add(db, deal.server_id, self._entries)
        for channel_id, message in self._letters:
            letters.add(db, deal.id, channel_id, to_json(message), NEVER_STALE)
        if self._saved and self._saved.live and not deal.live:  # a manager may still be invited afterwards
            errands.remove_all(db, deal.id)
        for errand in self._errands:
            errands.add(db, errand)
        if due_at := silence.next_at(deal, campaign):
            jobs.schedule(db, Job(job_kinds.SILENCE, None, due_at, deal.id))
        else:
            jobs.cancel(db, Job(job_kinds.SILENCE, None, 0, deal.id))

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
