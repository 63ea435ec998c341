"""Keeps a behaviour point for each scored quarter hour, and the predictions that follow from them."""

import functools
from collections.abc import Sequence
from importlib import resources

import yaml

from bot.core import hooks
from bot.core.context import Context
from bot.focus.categories import listed, read_entries
from domain.focus.days import Day, DayReport, natural_date
from domain.focus.intervals import Interval
from domain.focus.spans import Break, BreakKind
from domain.habits.battery import FRESH_FOR, DeviceReport
from domain.habits.outlook import FITTED_TO, Outlook, Profile, profile_of
from domain.habits.points import (
    ENOUGH_POINTS,
    IDLE,
    POINTS_KEPT,
    Circumstances,
    Point,
    Power,
    Purpose,
    completed,
    extended,
    main_workload,
    power_of,
)
from domain.rooms import ROOM_TIME
from domain.time import DAY, HOUR, MINUTE, QUARTER, local, quarter_of
from storage import jobs
from storage.focus import days, intervals, spans
from storage.habits import devices, points
from storage.jobs import Job
from storage.session import Session

FIT_PROFILE = "fit_profile"
REFIT_AFTER = 6 * HOUR


# -- Works out a member's circumstances from their devices, their calendar and their activity.


def context_now(ctx: Context) -> str:
    return context_at(ctx, ctx.now).name


def context_at(ctx: Context, at: int) -> Circumstances:
    report = device_in_use(ctx, at)
    power = power_of(report.on_battery, report.percent) if report else Power.UNKNOWN
    latest = intervals.between(ctx.db, ctx.user_id, quarter_of(at) - 2 * QUARTER, at)
    return Circumstances(power, intent_at(ctx, at), workload_of(latest[-1]) if latest else IDLE)


def workload_of(interval: Interval) -> str:
    return main_workload(interval.uses, kinds_by_label())


def intent_at(ctx: Context, at: int, day: Day | None = None) -> Purpose:
    """`day` is the stored one that holds the instant, where the caller has it."""
    taken = days.breaks_overlapping(ctx.db, ctx.user_id, at, at + 1)
    if any(each.kind is BreakKind.SPRINT for each in taken):
        return Purpose.SPRINT
    return Purpose.WORK if _in_working_hours(ctx, at, taken, day) else Purpose.OFF


def _in_working_hours(ctx: Context, at: int, taken: Sequence[Break], day: Day | None) -> bool:
    # Not a sprint's break: that is when the next sprint's length is chosen.
    if any(each.kind is BreakKind.DONE for each in taken):
        return False
    day, member = day or days.last_begun_by(ctx.db, ctx.user_id, at), ctx.member
    if day and at < day.end:
        return not day.rest and day.working_hours.hold(at, day.zone)
    rest = natural_date(member, at).weekday() in member.rest_days
    return not rest and member.working_hours.hold(at, member.zone)


def device_in_use(ctx: Context, at: int) -> DeviceReport | None:
    """The newest fresh report. A phone in a pocket gives way to the computer that is being worked on."""
    since = at - FRESH_FOR
    heard = [device.name for device in devices.of_member(ctx.db, ctx.user_id) if device.heard_at >= since]
    reports = [r for name in heard if (r := devices.last_report(ctx.db, ctx.user_id, name, since, at))]
    if len(reports) < 2:
        return reports[0] if reports else None
    active = {
        span.content.device.casefold() for span in spans.touching(ctx.db, ctx.user_id, at - QUARTER, at)
    }
    return max(reports, key=lambda r: (r.device.casefold() in active, r.cpu_temp is not None, r.at))


# -- The kind of activity of each app and site in the category table.


def runs_by_file() -> dict[str, dict[str, str]]:
    """For each file of the table, the labels that begin a run, with its kind."""
    text = (resources.files(__package__) / "workloads.yaml").read_text(encoding="utf-8")
    return {
        file: {label: kind for kind, labels in kinds.items() for label in listed(labels)}
        for file, kinds in yaml.safe_load(text).items()
    }


@functools.cache
def kinds_by_label() -> dict[str, str]:
    kinds = {ROOM_TIME.label: "study"}
    for file, runs in runs_by_file().items():  # a later file has the last word
        kind = ""
        for entry, _ in read_entries(file):
            kind = kinds[entry.label] = runs.get(entry.label, kind)
    return kinds


# -- Keeps a behaviour point for each scored interval, and the predictions that follow from them.


def record(ctx: Context, interval: Interval, actions: int, day: Day | None = None) -> None:
    """For a live scored interval. A repeat changes nothing."""
    if interval.score is None or interval.end <= points.reset_at(ctx.db, ctx.user_id):
        return
    old = next(iter(points.between(ctx.db, ctx.user_id, interval.start, interval.end)), None)
    day = day or days.last_begun_by(ctx.db, ctx.user_id, interval.start)
    new = _point_of(ctx, interval, day, old, actions)
    keep(ctx, [new] if new != old else [])


def outlook(ctx: Context) -> Outlook:
    """Only reads. It may lack the last few hours' points."""
    return Outlook(points.get_profile(ctx.db, ctx.user_id) or _fitted(ctx), ctx.member.zone)


def learn_from(ctx: Context, report: DayReport, since: int) -> None:
    """Brings a day's points in line with its scores, whether they came late, by import or by correction."""
    since = max(since, points.reset_at(ctx.db, ctx.user_id) - QUARTER + 1)
    stored = {point.start: point for point in points.between(ctx.db, ctx.user_id, since, report.day.end)}
    changed = []
    for interval in (step.interval for step in report.scored if step.interval.start >= since):
        old = stored.pop(interval.start, None)
        if old is None or (old.score, old.workload) != (interval.score, workload_of(interval)):
            changed.append(_point_of(ctx, interval, report.day, old))
    # What was paused or excused afterwards has lost its score.
    if gone := [point.start for point in stored.values() if point.score is not None]:
        points.remove(ctx.db, ctx.user_id, gone)
        _refit_soon(ctx)
    keep(ctx, changed)


def keep(ctx: Context, changed: Sequence[Point]) -> None:
    if not changed:
        return
    for point in changed:
        points.save(ctx.db, ctx.user_id, point)
    is_history = min(point.start for point in changed) < ctx.now - DAY
    if is_history or not points.profile_made_since(ctx.db, ctx.user_id, ctx.now - REFIT_AFTER):
        points.trim(ctx.db, ctx.user_id, POINTS_KEPT)  # it counts them all, so not at every score
        _refit_soon(ctx)


@hooks.job(FIT_PROFILE)
def fit_profile(ctx: Context, _: Job) -> None:
    points.save_profile(ctx.db, ctx.user_id, _fitted(ctx), ctx.now)


def _refit_soon(ctx: Context) -> None:
    """Not at once, because history arrives a day at a time."""
    points.drop_profile(ctx.db, ctx.user_id)
    if points.has(ctx.db, ctx.user_id, ENOUGH_POINTS):
        jobs.schedule(ctx.db, Job(FIT_PROFILE, ctx.user_id, ctx.now + MINUTE))


def _fitted(ctx: Context) -> Profile:
    enough = points.has(ctx.db, ctx.user_id, ENOUGH_POINTS)
    return profile_of(points.newest(ctx.db, ctx.user_id, FITTED_TO) if enough else [])


def _point_of(
    ctx: Context, interval: Interval, day: Day | None, old: Point | None, actions: int = 0
) -> Point:
    moment = local(interval.start, day.zone if day and interval.start < day.end else ctx.member.zone)
    intent = intent_at(ctx, interval.start + QUARTER // 2, day)
    point = Point(
        interval.start,
        moment.toordinal(),
        moment.hour,
        interval.score,
        intent,
        workload_of(interval),
        actions=actions,
    )
    if report := device_in_use(ctx, interval.end):
        point = point._replace(
            power=power_of(report.on_battery, report.percent),
            battery=report.percent,
            cpu_temp=report.cpu_temp,
            gpu_temp=report.gpu_temp,
        )
    return completed(point, old) if old else point


# -- Counts cycles for each member, and uptime for all of them at once.


def note_cycle(ctx: Context, actions: int, conflict: bool) -> None:
    points.count_cycle(ctx.db, ctx.member, actions, int(conflict))


def note_uptime(db: Session, booted_at: int, now: int) -> None:
    points.save_runs(db, extended(points.runs(db), booted_at, now))
