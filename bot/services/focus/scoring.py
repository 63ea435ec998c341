"""Measures the quarter hours whose spans changed, a few hours at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import calendar, retention
from bot.services.focus.model_scores import with_model_score
from domain.focus.breaks import paused_time
from domain.focus.days import Day
from domain.focus.intervals import Interval, measure, rescored, scored
from domain.focus.ranges import Range, quarters
from domain.focus.report import Report
from domain.focus.spans import FILLED_GAP
from domain.focus.timeline import timeline
from domain.time import DAY, HOUR, QUARTER, SECOND, quarter_of
from storage import jobs
from storage.focus import breaks, days, intervals, spans, stale
from storage.jobs import Job

# Senders post about once a minute. Waiting for that post saves announcing a score and then changing it.
GRACE = 75 * SECOND
# One that is catching up posts many times a second. Its quarter hours are scored again only this often.
RESCORED_EVERY = 2 * SECOND
AT_ONCE = 4 * HOUR


class Change(NamedTuple):
    report: Report
    since: int  # the day's earlier intervals are as they were


def mark_stale(call: Call, changed: Iterable[Range], slack: int = 0) -> None:
    if starts := quarters(changed):
        stale.mark(call.db, call.user_id, starts)
        schedule_scoring(call, slack)


def schedule_scoring(call: Call, slack: int = 0) -> None:
    """The last day and the past are separate jobs, so that a backlog delays no live score."""
    first = stale.first(call.db, call.user_id)
    if first is not None and first < _recent_since(call):
        jobs.schedule(call.db, Job(job_kinds.SCORE_PAST, call.user_id, call.now), slack)
        first = stale.first(call.db, call.user_id, _recent_since(call))
    if first is not None:
        end = first + QUARTER
        due_at = call.now if end <= call.now else end + GRACE
        jobs.schedule(call.db, Job(job_kinds.SCORE_RECENT, call.user_id, due_at), slack)


def score_stale(call: Call, job: Job) -> Change | None:
    """The caller sees to what follows from a change, at once or by `note_change`."""
    change = None
    past = job.kind == job_kinds.SCORE_PAST
    if past and retention.more_is_coming(call):
        return None  # an old day is scored once all of it is in; the upload's last step asks again
    first = stale.first(call.db, call.user_id, 0 if past else _recent_since(call))
    if first is not None and first + QUARTER <= call.now:
        day = calendar.day_at(call, first)
        change = _score(call, job, day, first, min(first + AT_ONCE, day.end, quarter_of(call.now)))
    schedule_scoring(call)
    return change


def measured(call: Call, starts: Sequence[int]) -> list[Interval]:
    begin, end = starts[0], starts[-1] + QUARTER
    reported = spans.touching(call.db, call.user_id, begin - FILLED_GAP, end + FILLED_GAP)
    active = timeline(reported, call.judge())
    pauses = paused_time(breaks.overlapping(call.db, call.user_id, begin, end), reported)
    return [measure(start, active, pauses) for start in starts]


def refold(call: Call, day: Day) -> Report:
    """Saves the day's meter after any change to its intervals."""
    report = _save_meter(call, day)
    note_change(call, day)
    return report


def note_change(call: Call, day: Day) -> None:
    if days.is_stored(call.db, call.user_id, day.date):
        jobs.schedule(call.db, Job(job_kinds.DAY_CHANGED, call.user_id, call.now, day.date.isoformat()))


def _save_meter(call: Call, day: Day) -> Report:
    if (
        not day.archived
        and day.end + QUARTER < call.now
        and not days.is_stored(call.db, call.user_id, day.date)
    ):
        day = replace(day, archived=True)  # over before we first heard of it: nothing to announce
    report = calendar.report_of(call, day)
    if report.steps or days.is_stored(call.db, call.user_id, day.date):
        days.save(call.db, call.user_id, report.day)
        if not day.archived:
            jobs.schedule(
                call.db, Job(job_kinds.ARCHIVE_DAY, call.user_id, day.end + GRACE, day.date.isoformat())
            )
    return report


def _score(call: Call, job: Job, day: Day, begin: int, end: int) -> Change | None:
    stored = {interval.start: interval for interval in intervals.between(call.db, call.user_id, begin, end)}
    changed = False
    for fresh in measured(call, stale.between(call.db, call.user_id, begin, end)):
        old = stored.get(fresh.start)
        new = rescored(old, scored(fresh), day.titles_gone)
        new = new if new is old else with_model_score(call, old, new)
        if new != (old or Interval(fresh.start)):
            intervals.save(call.db, call.user_id, new)
            changed = True
    stale.clear(call.db, call.user_id, begin, end)
    if stored:  # the posts that follow find this one soon enough
        jobs.schedule(call.db, Job(job.kind, call.user_id, call.now + RESCORED_EVERY))
    retention.schedule_expiry(call, day)
    return Change(_save_meter(call, day), begin) if changed else None


def _recent_since(call: Call) -> int:
    return quarter_of(call.now) - DAY
