"""Finds a member's days, stored or not, counts their streak, and keeps each day's card up to date."""

from datetime import date

from bot.core.context import Context
from bot.focus import messages
from bot.members.membership import destination_of, notify
from domain.focus.days import Day, DayReport, breaks_streak, day_dated, day_holding, fold
from domain.focus.rules import WindowClassifier
from domain.focus.spans import BreakKind, mask_of
from domain.members import NotificationKind
from domain.ranges import covered
from domain.time import local
from storage import outbox
from storage.focus import days, intervals, rules


def day_at(ctx: Context, at: int) -> Day:
    before = days.last_begun_by(ctx.db, ctx.user_id, at)
    if before and at < before.end:
        return before
    after = days.first_begun_after(ctx.db, ctx.user_id, at)
    return day_holding(at, ctx.member, ctx.persona.meter_rules, before, after)


def today(ctx: Context) -> Day:
    return day_at(ctx, ctx.now)


def day_on(ctx: Context, on: date) -> Day:
    before = days.last_dated_by(ctx.db, ctx.user_id, on)
    if before and before.date == on:
        return before
    after = days.first_dated_after(ctx.db, ctx.user_id, on)
    return day_dated(on, ctx.member, ctx.persona.meter_rules, before, after)


def report_of(ctx: Context, day: Day) -> DayReport:
    bounds = (ctx.db, ctx.user_id, day.start, day.end)
    return fold(day, intervals.between(*bounds), days.breaks_overlapping(*bounds))


def classifier_for(ctx: Context) -> WindowClassifier:
    """Returns what classifies windows by the member's rules and the built-in table."""
    member = ctx.member
    return WindowClassifier(ctx.installation.table, rules.of_member(ctx.db, member.id), member.stores_titles)


def streak(ctx: Context, day: Day) -> int:
    """Counts the days in a row that met the goal, up to this one. A running day cannot break it."""
    length = int(day.goal_met)
    if day.end <= ctx.now and _breaks_streak(ctx, day):
        return 0
    later = day.date.toordinal()
    for ordinal, start, goal_met in days.goal_results_before(ctx.db, ctx.user_id, day.start):
        if ordinal + 1 < later and _gap_breaks_streak(ctx, ordinal, later):
            break
        if not goal_met and _breaks_streak(ctx, day_at(ctx, start)):
            break
        length, later = length + goal_met, ordinal
    return length


def _gap_breaks_streak(ctx: Context, earlier: int, later: int) -> bool:
    """Checks the days between two stored ones. Most are rest days, which need no query."""
    for ordinal in range(later - 1, earlier, -1):
        on = date.fromordinal(ordinal)
        if on.weekday() not in ctx.member.rest_days and _breaks_streak(ctx, day_on(ctx, on)):
            return True
    return False


def _breaks_streak(ctx: Context, day: Day) -> bool:
    if day.goal_met or _was_spent_travelling(ctx, day):
        return False
    taken = days.breaks_overlapping(ctx.db, ctx.user_id, day.start, day.end)
    pauses = mask_of(taken, BreakKind.PAUSE, BreakKind.UNCOLLECTED, BreakKind.EXCUSED)
    return breaks_streak(day, covered(day.start, day.end, pauses))


def _was_spent_travelling(ctx: Context, day: Day) -> bool:
    """Whether this is the last day with data in a time zone, or the empty day after it."""
    last = days.last_begun_by(ctx.db, ctx.user_id, day.start)
    if last is None or last.end < day.start:
        return False
    following = days.first_begun_after(ctx.db, ctx.user_id, day.start)
    zone = following.zone if following else ctx.member.zone
    return local(day.end, zone).utcoffset() != local(day.end, last.zone).utcoffset()


# The day's card


def update_card(ctx: Context, report: DayReport) -> None:
    (edit_card if has_card(ctx, report.day) else post_card)(ctx, report)


def has_card(ctx: Context, day: Day) -> bool:
    return outbox.slot_in_use(ctx.db, ctx.user_id, destination_of(ctx.member), _card_slot(day))


def post_card(ctx: Context, report: DayReport) -> None:
    if report.scored and ctx.now < report.day.end:
        # It is due from the start of the day, because after a restore the day may have a card already.
        _send_card(ctx, report, NotificationKind.CARD, report.day.start)


def edit_card(ctx: Context, report: DayReport) -> None:
    _send_card(ctx, report, NotificationKind.CARD_EDIT, ctx.now)


def _send_card(ctx: Context, report: DayReport, speech: NotificationKind, due_at: int) -> None:
    card = messages.card(report, messages.Voice(ctx.member, ctx.persona))
    notify(ctx, speech, card, due_at, slot=_card_slot(report.day))


def _card_slot(day: Day) -> str:
    return f"card:{day.date}"
