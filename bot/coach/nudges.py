"""Advisers propose nudges. The arbiter sends at most one, and learns from what follows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.coach import messages
from bot.coach.messages import with_answers
from bot.core import hooks
from bot.core.context import Context, SystemContext
from bot.core.messages import Message
from bot.focus import messages as focus_messages
from bot.focus.messages import Voice
from bot.habits import devices, points
from bot.habits import messages as habit_messages
from bot.members.membership import is_welcome, speak
from bot.sprints import sprints
from domain import coach
from domain.coach import (
    IGNORED_IN_A_ROW,
    KEPT_FOR,
    Experience,
    Nudge,
    NudgeKind,
    NudgeOutcome,
    choose,
    is_ignored,
    is_too_soon,
    outcome_of,
    went_well,
)
from domain.focus.days import DayReport, Reaction
from domain.focus.spans import BreakKind, SpanKind
from domain.habits.battery import Concern
from domain.members import Speech
from domain.time import MINUTE, QUARTER, local
from storage import chat, rooms, tasks
from storage import coach as stored_coach
from storage import sprints as stored_sprints
from storage.focus import intervals, spans

LOOKS_AHEAD = 30 * MINUTE


# -- Sends at most one of the advisers' proposals, and learns from what follows.


class Proposal(NamedTuple):
    kind: NudgeKind
    message: Message
    due_at: int
    subject: str = ""
    score_before: int = 0


class Arbitration:
    """One member's arbiter within one unit."""

    def __init__(self, ctx: Context) -> None:
        self._call = ctx
        self._stored = stored_coach.get_arbiter(ctx.db, ctx.user_id)
        self._experience: Experience = self._stored.experience

    def sent_since(self, at: int, kind: NudgeKind | None = None) -> int:
        return sum(kind in (None, nudge.kind) for nudge in self._since(at))

    def learn_from(self, report: DayReport) -> list[Nudge]:
        """Judges the nudges whose time has come, or else notes how silence went. Returns those judged."""
        last = report.scored[-1]
        judged = [
            self._judge(nudge)
            for nudge in stored_coach.awaited_nudges(self._call.db, self._call.user_id)
            if nudge.watched + QUARTER * (nudge.kind is NudgeKind.BREAK) <= last.interval.start
        ]
        scores, start = coach.unbroken(report.scored), last.interval.start
        unaided = last.on_duty and all(nudge.watched != start for nudge in self._since(start - QUARTER))
        if unaided and (situation := coach.situation_of(scores[1:])):
            well = went_well(scores[1], scores[0])
            self._experience = self._experience.after(situation, self._hour(start), well, self._call.now)
        return judged

    def decide(self, proposals: Sequence[Proposal], day_start: int, gap: int) -> Proposal | None:
        ctx, today = self._call, self.sent_since(day_start)
        if not (proposals and is_welcome(ctx, Speech.NUDGE, today)):
            return None
        if is_ignored(
            stored_coach.last_judged(ctx.db, ctx.user_id, IGNORED_IN_A_ROW), chat.seen_at(ctx.db, ctx.user_id)
        ):
            return None
        by_kind = {proposal.kind: proposal for proposal in proposals}
        too_soon = is_too_soon(self._since(ctx.now - gap), gap, ctx.now)
        kind, self._experience = choose(by_kind, self._experience, self._hour(ctx.now), too_soon=too_soon)
        return by_kind[kind] if kind and self._send(by_kind[kind], today) else None

    def save(self) -> None:
        if self._experience != self._stored.experience:
            stored_coach.save_arbiter(
                self._call.db, self._call.user_id, replace(self._stored, experience=self._experience)
            )

    def _send(self, proposal: Proposal, today: int) -> bool:
        ctx, kind = self._call, proposal.kind
        at = ctx.now
        while stored_coach.get_nudge(ctx.db, ctx.user_id, at):
            at += 1
        message = with_answers(proposal.message, kind, ctx.user_id, at)
        if not speak(ctx, Speech.NUDGE, message, proposal.due_at, nudges_today=today):
            return False
        outcome = NudgeOutcome.UNKNOWN if kind.is_news else NudgeOutcome.AWAITED
        stored_coach.save_nudge(
            ctx.db, ctx.user_id, Nudge(at, kind, proposal.subject, proposal.score_before, outcome)
        )
        return True

    def _judge(self, nudge: Nudge) -> Nudge:
        ctx, start = self._call, nudge.watched
        scores = {
            i.start: i.score for i in intervals.between(ctx.db, ctx.user_id, start, start + 2 * QUARTER)
        }
        judged = replace(nudge, outcome=outcome_of(nudge, (scores.get(start), scores.get(start + QUARTER))))
        stored_coach.save_nudge(ctx.db, ctx.user_id, judged)
        if judged.outcome is not NudgeOutcome.UNKNOWN:
            helped = judged.outcome is NudgeOutcome.HELPED
            self._experience = self._experience.after(nudge.kind, self._hour(start), helped, ctx.now)
        return judged

    def _since(self, at: int) -> list[Nudge]:
        return stored_coach.nudges_since(self._call.db, self._call.user_id, at)

    def _hour(self, at: int) -> int:
        return local(at, self._call.member.zone).hour


@hooks.hourly
def _expire_nudges(ctx: SystemContext) -> None:
    stored_coach.expire_nudges(ctx.db, ctx.now - KEPT_FOR)


# -- Each adviser looks at one thing, and may propose a nudge. None of them sends anything.


def on_the_interval(
    ctx: Context,
    report: DayReport,
    reaction: Reaction,
    voice: Voice,
    arbiter: Arbitration,
    now_in: set[BreakKind],
) -> list[Proposal]:
    """Nothing nags off duty, and only drifting interrupts a sprint."""
    scores, occasion = coach.unbroken(report.scored), reaction.occasion
    on_duty = reaction.step.on_duty and not now_in & {BreakKind.DONE, BreakKind.SPRINT_BREAK}
    sprinting = BreakKind.SPRINT in now_in
    found: dict[NudgeKind, Message | None] = {}
    if occasion and occasion.nags and (on_duty or sprinting) and not _phone_is_put_down(ctx):
        found[NudgeKind.DRIFT] = focus_messages.nudge(report, reaction, voice)
    elif occasion and not (occasion.nags or sprinting) and coach.earns_praise(report.scored):
        found[NudgeKind.PRAISE] = focus_messages.nudge(report, reaction, voice)
    if not now_in & {BreakKind.SPRINT, BreakKind.SPRINT_BREAK}:
        found[NudgeKind.BREAK] = _a_break(ctx, scores)
    if on_duty and not sprinting:
        found[NudgeKind.SLUMP] = _a_slump(ctx, report, arbiter)
        found[NudgeKind.CHECK_IN] = _a_check_in(ctx, report, scores, arbiter)
    last = reaction.step.interval
    return [
        Proposal(kind, said, last.end, str(last.start), scores[0]) for kind, said in found.items() if said
    ]


def on_the_battery(ctx: Context) -> tuple[Proposal, Concern] | None:
    if not devices.any_unplugged(ctx):
        return None
    needed_until, needed_for = None, ""
    if sprint := sprints.running(ctx):
        needed_until, needed_for = sprint.end, "your sprint"
    else:
        block = points.outlook(ctx).next_focus_block(ctx.now)
        if block and block[0] <= ctx.now + LOOKS_AHEAD:
            needed_until, needed_for = block[1], "the hours in which you usually focus"
    concern = devices.concern(ctx, needed_until)
    if concern is None:
        return None
    return Proposal(NudgeKind.BATTERY, Message(habit_messages.battery(concern, needed_for)), ctx.now), concern


def _phone_is_put_down(ctx: Context) -> bool:
    """A nudge would only have them pick it up again."""
    recent = spans.touching(ctx.db, ctx.user_id, ctx.now - 2 * QUARTER, ctx.now)
    seen = [
        (each.end, each.content.kind is SpanKind.CLOSED)
        for each in recent
        if each.content.kind is not SpanKind.ROOM
    ]
    return max(seen, default=(0, False))[1]


def _a_break(ctx: Context, scores: list[int]) -> Message | None:
    run = coach.focused_for(scores)
    if run < coach.BREAK_AFTER or (run - coach.BREAK_AFTER) % coach.BREAK_AGAIN_AFTER:
        return None
    if rooms.get_stay(ctx.db, ctx.user_id):  # a room shows no gaps, and its check-in suggests the break
        return None
    sprinted = stored_sprints.begun_between(ctx.db, ctx.user_id, ctx.now - run * QUARTER, ctx.now)
    return None if any(sprint.rest for sprint in sprinted) else messages.take_a_break(run * QUARTER, ctx.now)


def _a_slump(ctx: Context, report: DayReport, arbiter: Arbitration) -> Message | None:
    soon, day = ctx.now + LOOKS_AHEAD, report.day
    in_this_hour = local(soon, ctx.member.zone).hour == local(ctx.now, ctx.member.zone).hour
    if in_this_hour or not day.working_hours.hold(soon, day.zone):
        return None
    outlook = points.outlook(ctx)
    slump = None if outlook.slump_at(ctx.now) else outlook.slump_at(soon)
    if slump is None or arbiter.sent_since(day.start, NudgeKind.SLUMP):
        return None
    return messages.slump_ahead(slump, ctx.member.zone)


def _a_check_in(ctx: Context, report: DayReport, scores: list[int], arbiter: Arbitration) -> Message | None:
    if not coach.is_muddled(scores) or arbiter.sent_since(report.day.start, NudgeKind.CHECK_IN):
        return None
    # Others can read a channel, so a task is named only by DM.
    waiting = [] if ctx.member.channel_id else tasks.still_open(ctx.db, ctx.user_id)
    return messages.check_in(waiting[0] if waiting else None)
