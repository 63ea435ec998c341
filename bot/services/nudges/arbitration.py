"""Sends at most one of the advisers' proposals, and learns from what follows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.messages.model import Message
from bot.messages.nudges.advice import with_answers
from bot.services.call import Call
from bot.services.speaking import is_welcome, speak
from domain.focus.report import Report
from domain.nudges import advice
from domain.nudges.arbiter import IGNORED_IN_A_ROW, choose, is_ignored, is_too_soon
from domain.nudges.experience import Experience
from domain.nudges.model import Kind, Nudge, Outcome, outcome_of, went_well
from domain.speaking import Speech
from domain.time import QUARTER, local
from storage import chat
from storage.focus import intervals
from storage.nudges import arbiters, sent


class Proposal(NamedTuple):
    kind: Kind
    message: Message
    due_at: int
    subject: str = ""
    score_before: int = 0


class Arbitration:
    """One member's arbiter within one unit."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._stored = arbiters.get(call.db, call.user_id)
        self._experience: Experience = self._stored.experience

    def sent_since(self, at: int, kind: Kind | None = None) -> int:
        return sum(kind in (None, nudge.kind) for nudge in self._since(at))

    def learn_from(self, report: Report) -> list[Nudge]:
        """Judges the nudges whose time has come, or else notes how silence went. Returns those judged."""
        last = report.scored[-1]
        judged = [
            self._judge(nudge)
            for nudge in sent.awaited(self._call.db, self._call.user_id)
            if nudge.watched + QUARTER * (nudge.kind is Kind.BREAK) <= last.interval.start
        ]
        scores, start = advice.unbroken(report.scored), last.interval.start
        unaided = last.on_duty and all(nudge.watched != start for nudge in self._since(start - QUARTER))
        if unaided and (situation := advice.situation_of(scores[1:])):
            well = went_well(scores[1], scores[0])
            self._experience = self._experience.after(situation, self._hour(start), well, self._call.now)
        return judged

    def decide(self, proposals: Sequence[Proposal], day_start: int, gap: int) -> Proposal | None:
        call, today = self._call, self.sent_since(day_start)
        if not (proposals and is_welcome(call, Speech.NUDGE, today)):
            return None
        if is_ignored(
            sent.last_judged(call.db, call.user_id, IGNORED_IN_A_ROW), chat.seen_at(call.db, call.user_id)
        ):
            return None
        by_kind = {proposal.kind: proposal for proposal in proposals}
        too_soon = is_too_soon(self._since(call.now - gap), gap, call.now)
        kind, self._experience = choose(by_kind, self._experience, self._hour(call.now), too_soon=too_soon)
        return by_kind[kind] if kind and self._send(by_kind[kind], today) else None

    def save(self) -> None:
        if self._experience != self._stored.experience:
            arbiters.save(
                self._call.db, self._call.user_id, replace(self._stored, experience=self._experience)
            )

    def _send(self, proposal: Proposal, today: int) -> bool:
        call, kind = self._call, proposal.kind
        at = call.now
        while sent.get(call.db, call.user_id, at):
            at += 1
        message = with_answers(proposal.message, kind, call.user_id, at)
        if not speak(call, Speech.NUDGE, message, proposal.due_at, nudges_today=today):
            return False
        outcome = Outcome.UNKNOWN if kind.is_news else Outcome.AWAITED
        sent.save(call.db, call.user_id, Nudge(at, kind, proposal.subject, proposal.score_before, outcome))
        return True

    def _judge(self, nudge: Nudge) -> Nudge:
        call, start = self._call, nudge.watched
        scores = {
            i.start: i.score for i in intervals.between(call.db, call.user_id, start, start + 2 * QUARTER)
        }
        judged = replace(nudge, outcome=outcome_of(nudge, (scores.get(start), scores.get(start + QUARTER))))
        sent.save(call.db, call.user_id, judged)
        if judged.outcome is not Outcome.UNKNOWN:
            helped = judged.outcome is Outcome.HELPED
            self._experience = self._experience.after(nudge.kind, self._hour(start), helped, call.now)
        return judged

    def _since(self, at: int) -> list[Nudge]:
        return sent.since(self._call.db, self._call.user_id, at)

    def _hour(self, at: int) -> int:
        return local(at, self._call.member.zone).hour
