"""What follows each score and each device report: the card, the mood, the world, and at most one nudge."""

from dataclasses import replace
from datetime import date
from typing import Any

from bot.coach import feedback, messages, nudges
from bot.coach.nudges import Arbitration, Proposal
from bot.core import hooks
from bot.core.context import Context
from bot.focus import days, scoring
from bot.focus import messages as focus_messages
from bot.habits import devices, points
from bot.members.membership import hushed_until, is_welcome, speak
from bot.mood.feelings import Feelings
from bot.world import growth
from domain.coach import GIVEN_UP_AFTER, NudgeKind, NudgeOutcome, falls_silent_at
from domain.focus.days import DayReport, Reaction, react
from domain.focus.spans import BreakKind
from domain.habits.battery import DeviceReport
from domain.members import Speech
from domain.mood import MoodEvent
from domain.sources import Source
from domain.time import DAY, HOUR
from storage import coach, jobs, sources
from storage.focus import days as stored_days
from storage.jobs import Job

_AWAY = {BreakKind.PAUSE, BreakKind.EXCUSED, BreakKind.UNCOLLECTED}

WATCH_SOURCES = "watch_sources"


# -- Live scores move the mood and the world, and start a cycle. The mood colours what is said.


@hooks.job(scoring.SCORE_RECENT)
@hooks.job(scoring.SCORE_PAST)
def score_stale(ctx: Context, job: Job) -> None:
    change = scoring.score_stale(ctx, job)
    if change is None:
        return
    report = change.report
    if not (had_card := days.has_card(ctx, report.day)):
        days.post_card(ctx, report)
    if not report.day.archived and (reaction := react(report, ctx.now)):
        feelings = Feelings(ctx)
        feelings.meet()
        for run in reaction.runs_reached:
            feelings.feel(MoodEvent.SUCCESSFUL_HELP if run > 0 else MoodEvent.DISTRACTION)
        after_interval(ctx, report, reaction, feelings)
        follow_now(ctx, report, change.since)
        growth.after_live_score(ctx, feelings)
        feelings.save()
    else:  # history comes in slices, and one job serves all of a day's
        scoring.note_change(ctx, report.day)
    if had_card:  # last, because an edit can wait, and a nudge that was queued behind it would wait too
        days.edit_card(ctx, report)


# -- Whatever changed a day's scores, the world and the habits follow.


@hooks.job(scoring.DAY_CHANGED)
def follow(ctx: Context, job: Job) -> None:
    day = days.day_on(ctx, date.fromisoformat(job.subject))
    follow_now(ctx, days.report_of(ctx, day), day.start)


def follow_now(ctx: Context, report: DayReport, since: int) -> None:
    growth.grow_from(ctx, report)
    points.learn_from(ctx, report, since)


# -- A cycle follows each live interval and each device report: advisers propose, and the arbiter decides.


def after_interval(ctx: Context, report: DayReport, reaction: Reaction, feelings: Feelings) -> None:
    arbiter, last, now_in = Arbitration(ctx), reaction.step.interval, _now_in(ctx)
    for nudge in arbiter.learn_from(report):
        # A good run has had its own event, and an old success is no news.
        if (
            nudge.outcome is NudgeOutcome.HELPED
            and nudge.kind is not NudgeKind.PRAISE
            and ctx.now - nudge.at < HOUR
        ):
            feelings.feel(MoodEvent.SUCCESSFUL_HELP)
    voice, reason = feedback.voice_for_nudges(ctx, feelings, str(last.start), remarks=bool(reaction.occasion))
    proposals = (
        [] if now_in & _AWAY else nudges.on_the_interval(ctx, report, reaction, voice, arbiter, now_in)
    )
    if reason:
        proposals = [
            p._replace(message=replace(p.message, text=f"{p.message.text}\n{reason}")) for p in proposals
        ]
    nudged = _decide(ctx, arbiter, proposals, report.day.start, now_in)
    if not (nudged or now_in & _AWAY) and is_welcome(ctx, Speech.REPORT):
        remarked = any(proposal.kind in (NudgeKind.DRIFT, NudgeKind.PRAISE) for proposal in proposals)
        shown = reaction if remarked else replace(reaction, occasion=None)
        speak(ctx, Speech.REPORT, focus_messages.nudge(report, shown, voice), last.end)
    stored_days.note_reaction(ctx.db, ctx.user_id, report.day.date, last.end, report.day.nudges + nudged)
    points.record(ctx, last, int(nudged), report.day)


def after_device_report(ctx: Context) -> None:
    _decide(ctx, Arbitration(ctx), [], days.today(ctx).start, _now_in(ctx))


@hooks.on_source_heard
def _watch_for_silence(ctx: Context, _: Source) -> None:
    jobs.schedule(ctx.db, Job(WATCH_SOURCES, ctx.user_id, ctx.now + DAY))


@hooks.job(WATCH_SOURCES)
def watch_sources(ctx: Context, job: Job) -> None:
    """Mentions each silence once. It ends by itself when nothing is left to watch."""
    member, again = ctx.member, []
    own = sources.of_member(ctx.db, member.id)
    for source in own:
        silent_at, silence = falls_silent_at(source, own), f"{source.id}:{source.heard_at}"
        if silent_at is None or ctx.now > silent_at + GIVEN_UP_AFTER:
            continue
        if ctx.now < silent_at:
            again.append(silent_at)
        elif not coach.any_nudge_about(ctx.db, member.id, NudgeKind.SILENT_SOURCE, silence):
            said = messages.silent_source(source, member.zone, ctx.now)
            again += _mention(ctx, Proposal(NudgeKind.SILENT_SOURCE, said, silent_at, silence))
    if again:
        jobs.schedule(ctx.db, job._replace(due_at=min(again), attempts=0))


def _mention(ctx: Context, proposal: Proposal) -> list[int]:
    """When to try again, if at all."""
    member = ctx.member
    awake_at = member.quiet_hours.first_instant_outside(max(ctx.now, hushed_until(ctx)), member.zone)
    if awake_at > ctx.now:
        return [awake_at]
    if _now_in(ctx) & _AWAY:
        return [ctx.now + DAY]
    arbiter = Arbitration(ctx)
    said = arbiter.decide([proposal], days.today(ctx).start, feedback.gap(ctx))
    arbiter.save()
    return [] if said else [ctx.now + DAY]


def _decide(
    ctx: Context, arbiter: Arbitration, proposals: list[Proposal], day_start: int, now_in: set[BreakKind]
) -> bool:
    worry = None if BreakKind.PAUSE in now_in else nudges.on_the_battery(ctx)
    proposals = [*proposals, worry[0]] if worry else proposals
    chosen = arbiter.decide(proposals, day_start, feedback.gap(ctx)) if proposals else None
    arbiter.save()
    if worry and chosen is worry[0]:
        devices.note_warned(ctx, worry[1])
    points.note_cycle(ctx, int(chosen is not None), len(proposals) > 1)
    return chosen is not None


def _now_in(ctx: Context) -> set[BreakKind]:
    return {each.kind for each in stored_days.breaks_overlapping(ctx.db, ctx.user_id, ctx.now, ctx.now + 1)}


# -- A device's report starts a cycle.


def take_device(ctx: Context, read: DeviceReport) -> dict[str, Any]:
    answer = devices.take_report(ctx, read)
    after_device_report(ctx)
    return answer
