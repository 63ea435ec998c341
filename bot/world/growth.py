"""Makes a member's world grow from focus, breaks and chat, and finds insights in their days."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from importlib import resources
from typing import Any

import yaml

from bot.core import hooks
from bot.core.context import Context
from bot.focus import days
from bot.mood.feelings import Feelings
from bot.world.messages import stated
from domain.focus.days import Day, DayReport, natural_date, natural_start
from domain.focus.intervals import Interval
from domain.mood import Emotion, Levels, MoodEvent
from domain.time import HOUR, MINUTE, QUARTER, SECOND
from domain.world import insights, model
from domain.world.insights import WEEK, History, ScoredDay, monday_of, scored_day, with_hours
from domain.world.model import INSIGHT, Atlas, Discovery, Earnings, Effect, Lore, Weather, Zone, rests_in
from storage import jobs, world
from storage.focus import days as stored_days
from storage.focus import intervals
from storage.jobs import Job

_ISLETS = "any islet"


SETTLES = 10 * SECOND  # history arrives many days at a time, and one look serves them all

FIND_INSIGHTS = "find_insights"
REVIEW_WEEK = "review_week"


# -- Reads the zones and their lore, each at first use. Chat needs only the zones.


def _read(name: str) -> Any:
    text = resources.files(__package__).joinpath(name).read_text("utf-8")
    return yaml.load(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)


@cache
def built_in_atlas() -> Atlas:
    file = _read("zones.yaml")
    return Atlas(
        file["name"],
        tuple(Zone(**zone | {"emotion": Emotion(zone["emotion"])}) for zone in file["zones"]),
        {
            Emotion(tag): Weather(each["type"], Effect(each["effect"]))
            for tag, each in file["weather"].items()
        },
        file["islet_arrival"],
    )


@cache
def built_in_lore() -> tuple[Lore, ...]:
    return tuple(
        Lore(category, name, text, "" if zone == _ISLETS else zone)
        for zone, pieces in _read("lore.yaml").items()
        for heading, text in pieces.items()
        for category, name in [heading.split(" / ")]
    )


# -- Pays for focused hours, breaks and conversations.


def pay_for_day(ctx: Context, day: Day, measured: Iterable[Interval]) -> None:
    """After any change to the day's intervals."""
    rests = _rests(ctx, day, measured)
    world.note_rests(ctx.db, ctx.user_id, day.date, rests)
    focused = world.focused_in_all(ctx.db, ctx.user_id)
    raise_to(ctx, _history(ctx, focused, day.date, rests))


def pay_for_talking(ctx: Context) -> None:
    paid, today = world.get_earnings(ctx.db, ctx.user_id), natural_date(ctx.member, ctx.now).isoformat()
    if paid.talked_on < today:
        world.save_earnings(ctx.db, ctx.user_id, replace(paid, talks=paid.talks + 1, talked_on=today))


def raise_to(ctx: Context, least: Earnings) -> None:
    paid = world.get_earnings(ctx.db, ctx.user_id)
    if (raised := paid.at_least(least)) != paid:
        world.save_earnings(ctx.db, ctx.user_id, raised)


def up_to_the_minute(ctx: Context) -> tuple[Earnings, int]:
    """The earnings and all focused time. It only reads, and counts a pause that no score has followed yet."""
    paid, focused = world.get_earnings(ctx.db, ctx.user_id), world.focused_in_all(ctx.db, ctx.user_id)
    if latest := stored_days.last_begun_by(ctx.db, ctx.user_id, ctx.now):
        rests = _rests(ctx, latest, intervals.between(ctx.db, ctx.user_id, latest.start, latest.end))
        paid = paid.at_least(_history(ctx, focused, latest.date, rests))
    return paid, focused


def _history(ctx: Context, focused: int, on: date, rests_then: int) -> Earnings:
    return Earnings(focused // HOUR, rests_then + world.rests_besides(ctx.db, ctx.user_id, on))


def _rests(ctx: Context, day: Day, measured: Iterable[Interval]) -> int:
    return rests_in(
        measured, stored_days.breaks_overlapping(ctx.db, ctx.user_id, day.start, day.end), ctx.now
    )


# -- Lets a mood change the world.


def stir(ctx: Context, emotions: Levels) -> None:
    """Reads nothing in a calm mood, and once in a mood that has done its work already."""
    if not model.strong(emotions):
        return
    db, member_id, cap = ctx.db, ctx.user_id, ctx.installation.caps.modifiers
    lying = world.modifiers(db, member_id, ctx.now)
    new, renewed = model.brought_by(emotions, built_in_atlas(), lying, cap, ctx.now)
    if new or renewed:
        world.expire_modifiers(db, member_id, ctx.now)
        for modifier in (*new, *renewed):
            world.save_modifier(db, member_id, modifier)
        world.save(
            db, member_id, replace(world.get(db, member_id), last_emotion=model.last_emotion(emotions))
        )


# -- Looks for insights in a member's finished days, and keeps the stored ones true.


def holding(ctx: Context, until: date) -> dict[str, insights.InsightEvidence]:
    """What the days up to this one show. It only reads."""
    stored = stored_days.between(ctx.db, ctx.user_id, until - insights.WEEKDAYS_FROM, until)
    over = [day for day in stored if day.end <= ctx.now and not day.rest]
    history = History(
        _scored(ctx, [day for day in over if day.date > until - insights.SCORES_FROM]),
        {day.date: day.focused / MINUTE for day in over if day.focused},
    )
    standing = {old.name: old.extra.get("part", 0) for old in _stored(ctx) if not old.withdrawn_at}
    return insights.find(history, standing)


def renew(ctx: Context, today: date) -> bool:
    """True where there is a new one."""
    found, stored = holding(ctx, today), {old.name: old for old in _stored(ctx)}
    room = ctx.installation.caps.discoveries - sum(world.discovery_counts(ctx.db, ctx.user_id).values())
    for old in stored.values():
        if old.name not in found and not old.withdrawn_at:
            world.save_discovery(ctx.db, ctx.user_id, replace(old, withdrawn_at=ctx.now))
    any_new = False
    fresh = [name for name in found if name not in stored][: max(room, 0)]
    for name in (name for name in found if name in stored or name in fresh):
        new = Discovery(
            INSIGHT, name, stated(name, found[name]), "", ctx.now, 0, {"part": found[name].part.number}
        )
        if (was := stored.get(name)) and not was.withdrawn_at and was.extra == new.extra:
            new = replace(new, found_at=was.found_at)
        else:
            any_new = True
        if new != was:
            world.save_discovery(ctx.db, ctx.user_id, new)
    return any_new


def _scored(ctx: Context, over: list[Day]) -> list[ScoredDay]:
    found = world.scores_between(ctx.db, ctx.user_id, over[0].start, over[-1].end) if over else []
    starts = [start for start, _ in found]
    own = (found[bisect_left(starts, day.start) : bisect_left(starts, day.end)] for day in over)
    return [scored_day(day.date, with_hours(day, each)) for day, each in zip(over, own, strict=True)]


def _stored(ctx: Context) -> list[Discovery]:
    return world.newest_discoveries(ctx.db, ctx.user_id, INSIGHT, ctx.installation.caps.discoveries)


# -- Chat, scores and the mood make the world grow.


def after_chat(ctx: Context, feelings: Feelings) -> None:
    pay_for_talking(ctx)
    stir(ctx, feelings.mood.emotions)


def after_live_score(ctx: Context, feelings: Feelings) -> None:
    stir(ctx, feelings.mood.emotions)


@hooks.job(FIND_INSIGHTS)
def find_insights(ctx: Context, _: Job) -> None:
    if renew(ctx, days.today(ctx).date):
        feelings = Feelings(ctx)
        feelings.feel(MoodEvent.DISCOVERY)
        stir(ctx, feelings.mood.emotions)
        feelings.save()


def grow_from(ctx: Context, report: DayReport) -> None:
    day = report.day
    pay_for_day(ctx, day, report.intervals)
    spread = ctx.user_id % HOUR  # or everyone in a time zone would be due at once
    due_at = max(day.end + QUARTER + spread, ctx.now + SETTLES)
    jobs.schedule(ctx.db, Job(FIND_INSIGHTS, ctx.user_id, due_at))
    schedule_review(ctx, day.date)


def schedule_review(ctx: Context, on: date) -> None:
    """Only while the week runs: history earns no review."""
    monday = monday_of(on)
    if ctx.now < (end := natural_start(ctx.member, monday + WEEK)):
        jobs.schedule(ctx.db, Job(REVIEW_WEEK, ctx.user_id, end + QUARTER, monday.isoformat()))
