"""A cycle follows each live interval and each device report: advisers propose, and the arbiter decides."""

from dataclasses import replace

from bot.messages.focus import days as day_messages
from bot.messages.nudges import advice as messages
from bot.services.call import Call
from bot.services.flows import advisers, learning
from bot.services.focus import calendar
from bot.services.habits import battery, points, totals
from bot.services.mood.feelings import Feelings
from bot.services.nudges.arbitration import Arbitration, Proposal
from bot.services.speaking import hushed_until, is_welcome, speak
from domain.focus.breaks import BreakKind
from domain.focus.reactions import Reaction
from domain.focus.report import Report
from domain.mood.model import Event
from domain.nudges.model import Kind, Outcome
from domain.nudges.silence import GIVEN_UP_AFTER, falls_silent_at
from domain.speaking import Speech
from domain.time import DAY, HOUR
from storage import jobs, sources
from storage.focus import breaks, days
from storage.jobs import Job
from storage.nudges import sent

_AWAY = {BreakKind.PAUSE, BreakKind.EXCUSED, BreakKind.UNCOLLECTED}


def after_interval(call: Call, report: Report, reaction: Reaction, feelings: Feelings) -> None:
    arbiter, last, now_in = Arbitration(call), reaction.step.interval, _now_in(call)
    for nudge in arbiter.learn_from(report):
        # A good run has had its own event, and an old success is no news.
        if nudge.outcome is Outcome.HELPED and nudge.kind is not Kind.PRAISE and call.now - nudge.at < HOUR:
            feelings.feel(Event.SUCCESSFUL_HELP)
    voice, reason = learning.voice_for_nudges(
        call, feelings, str(last.start), remarks=bool(reaction.occasion)
    )
    proposals = (
        [] if now_in & _AWAY else advisers.on_the_interval(call, report, reaction, voice, arbiter, now_in)
    )
    if reason:
        proposals = [
            p._replace(message=replace(p.message, text=f"{p.message.text}\n{reason}")) for p in proposals
        ]
    nudged = _decide(call, arbiter, proposals, report.day.start, now_in)
    if not (nudged or now_in & _AWAY) and is_welcome(call, Speech.REPORT):
        remarked = any(proposal.kind in (Kind.DRIFT, Kind.PRAISE) for proposal in proposals)
        shown = reaction if remarked else replace(reaction, occasion=None)
        speak(call, Speech.REPORT, day_messages.nudge(report, shown, voice), last.end)
    days.note_reaction(call.db, call.user_id, report.day.date, last.end, report.day.nudges + nudged)
    points.record(call, last, int(nudged), report.day)


def after_device_report(call: Call) -> None:
    _decide(call, Arbitration(call), [], calendar.today(call).start, _now_in(call))


def watch_sources(call: Call, job: Job) -> None:
    """Mentions each silence once. It ends by itself when nothing is left to watch."""
    member, again = call.member, []
    own = sources.of_member(call.db, member.id)
    for source in own:
        silent_at, silence = falls_silent_at(source, own), f"{source.id}:{source.heard_at}"
        if silent_at is None or call.now > silent_at + GIVEN_UP_AFTER:
            continue
        if call.now < silent_at:
            again.append(silent_at)
        elif not sent.any_about(call.db, member.id, Kind.SILENT_SOURCE, silence):
            said = messages.silent_source(source, member.zone, call.now)
            again += _mention(call, Proposal(Kind.SILENT_SOURCE, said, silent_at, silence))
    if again:
        jobs.schedule(call.db, job._replace(due_at=min(again), attempts=0))


def _mention(call: Call, proposal: Proposal) -> list[int]:
    """When to try again, if at all."""
    member = call.member
    awake_at = member.quiet_hours.first_instant_outside(max(call.now, hushed_until(call)), member.zone)
    if awake_at > call.now:
        return [awake_at]
    if _now_in(call) & _AWAY:
        return [call.now + DAY]
    arbiter = Arbitration(call)
    said = arbiter.decide([proposal], calendar.today(call).start, learning.gap(call))
    arbiter.save()
    return [] if said else [call.now + DAY]


def _decide(
    call: Call, arbiter: Arbitration, proposals: list[Proposal], day_start: int, now_in: set[BreakKind]
) -> bool:
    worry = None if BreakKind.PAUSE in now_in else advisers.on_the_battery(call)
    proposals = [*proposals, worry[0]] if worry else proposals
    chosen = arbiter.decide(proposals, day_start, learning.gap(call)) if proposals else None
    arbiter.save()
    if worry and chosen is worry[0]:
        battery.note_warned(call, worry[1])
    totals.note_cycle(call, int(chosen is not None), len(proposals) > 1)
    return chosen is not None


def _now_in(call: Call) -> set[BreakKind]:
    return {each.kind for each in breaks.overlapping(call.db, call.user_id, call.now, call.now + 1)}
