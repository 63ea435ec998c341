"""Keeps a behaviour point for each scored interval, and the predictions that follow from them."""

from collections.abc import Sequence

from bot.services.call import Call
from bot.services.habits.context import device_in_use, intent_at, workload_of
from domain.focus.days import Day
from domain.focus.intervals import Interval
from domain.focus.report import Report
from domain.habits.context import power_of
from domain.habits.outlook import FITTED_TO, Outlook, Profile, profile_of
from domain.habits.points import ENOUGH_POINTS, POINTS_KEPT, Point, completed
from domain.time import DAY, HOUR, MINUTE, QUARTER, local
from storage import jobs
from storage.focus import days
from storage.habits import points, profiles
from storage.jobs import Job

FIT_PROFILE = "fit_profile"
REFIT_AFTER = 6 * HOUR


def record(call: Call, interval: Interval, actions: int, day: Day | None = None) -> None:
    """For a live scored interval. A repeat changes nothing."""
    if interval.score is None or interval.end <= points.reset_at(call.db, call.user_id):
        return
    old = next(iter(points.between(call.db, call.user_id, interval.start, interval.end)), None)
    day = day or days.last_begun_by(call.db, call.user_id, interval.start)
    new = _point_of(call, interval, day, old, actions)
    keep(call, [new] if new != old else [])


def outlook(call: Call) -> Outlook:
    """Only reads. It may lack the last few hours' points."""
    return Outlook(profiles.get(call.db, call.user_id) or _fitted(call), call.member.zone)


def learn_from(call: Call, report: Report, since: int) -> None:
    """Brings a day's points in line with its scores, whether they came late, by import or by correction."""
    since = max(since, points.reset_at(call.db, call.user_id) - QUARTER + 1)
    stored = {point.start: point for point in points.between(call.db, call.user_id, since, report.day.end)}
    changed = []
    for interval in (step.interval for step in report.scored if step.interval.start >= since):
        old = stored.pop(interval.start, None)
        if old is None or (old.score, old.workload) != (interval.score, workload_of(interval)):
            changed.append(_point_of(call, interval, report.day, old))
    # What was paused or excused afterwards has lost its score.
    if gone := [point.start for point in stored.values() if point.score is not None]:
        points.remove(call.db, call.user_id, gone)
        _refit_soon(call)
    keep(call, changed)


def keep(call: Call, changed: Sequence[Point]) -> None:
    if not changed:
        return
    for point in changed:
        points.save(call.db, call.user_id, point)
    is_history = min(point.start for point in changed) < call.now - DAY
    if is_history or not profiles.made_since(call.db, call.user_id, call.now - REFIT_AFTER):
        points.trim(call.db, call.user_id, POINTS_KEPT)  # it counts them all, so not at every score
        _refit_soon(call)


def fit_profile(call: Call, _: Job) -> None:
    profiles.save(call.db, call.user_id, _fitted(call), call.now)


def _refit_soon(call: Call) -> None:
    """Not at once, because history arrives a day at a time."""
    profiles.drop(call.db, call.user_id)
    if points.has(call.db, call.user_id, ENOUGH_POINTS):
        jobs.schedule(call.db, Job(FIT_PROFILE, call.user_id, call.now + MINUTE))


def _fitted(call: Call) -> Profile:
    enough = points.has(call.db, call.user_id, ENOUGH_POINTS)
    return profile_of(points.newest(call.db, call.user_id, FITTED_TO) if enough else [])


def _point_of(call: Call, interval: Interval, day: Day | None, old: Point | None, actions: int = 0) -> Point:
    moment = local(interval.start, day.zone if day and interval.start < day.end else call.member.zone)
    intent = intent_at(call, interval.start + QUARTER // 2, day)
    point = Point(
        interval.start,
        moment.toordinal(),
        moment.hour,
        interval.score,
        intent,
        workload_of(interval),
        actions=actions,
    )
    if report := device_in_use(call, interval.end):
        point = point._replace(
            power=power_of(report.on_battery, report.percent),
            battery=report.percent,
            cpu_temp=report.cpu_temp,
            gpu_temp=report.gpu_temp,
        )
    return completed(point, old) if old else point
