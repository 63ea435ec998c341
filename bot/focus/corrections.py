"""What a member says of their own time: a better score, time that no tracker saw, or a break."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from bot.core import words
from bot.core.context import Context
from bot.core.messages import Button, Message
from bot.focus import days, intake
from bot.focus.days import judge_for
from bot.focus.rules import handle_of
from bot.focus.scoring import mark_stale, refold
from bot.focus.views import day_typed
from bot.text import times
from domain.focus.categories import Category, Rule
from domain.focus.days import Day, instants_at
from domain.focus.intervals import Interval
from domain.focus.rules import PRIVATE_LABEL
from domain.focus.spans import UNTIL_RESUMED, Break, BreakKind, Content, Span, SpanKind, outside
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import DAY, HOUR, MINUTE, QUARTER, quarter_of
from storage.focus import days as stored_days
from storage.focus import intervals, spans

MAX_ENTRY = 16 * HOUR


MAX_TIMED_PAUSE = 366 * DAY


_RESUME = ((Button("Resume", "focus.resume"),),)


RESUMED = Message("▶️ Resumed. Scoring goes on from now.")


# -- What a member tells us about their own time: a better score, or time that no tracker saw.


def correct(ctx: Context, score: int, typed_time: str | None, typed_day: str | None) -> Message:
    """Without a time, the latest scored quarter hour is meant."""
    at = _past_instant(ctx, typed_time, typed_day) if typed_time else None
    return set_score(ctx, quarter_of(at) if at else latest_scored(ctx, day_typed(ctx, typed_day)), score)


def latest_scored(ctx: Context, day: Day) -> int:
    scored = days.report_of(ctx, day).scored
    if not scored:
        raise Refusal("Nothing has been scored on that day. `/focus log` adds time that no tracker saw.")
    return scored[-1].interval.start


def call_it_work(ctx: Context, start: int) -> Message:
    return set_score(ctx, start, 10)


def log_time(
    ctx: Context, label: str, length: int, category: Category, ended: str | None, on: str | None
) -> Message:
    if on and not ended:
        raise Refusal("With a day, also give the time that it `ended`.")
    entry, handle = add_entry(
        ctx, label, length, category, _past_instant(ctx, ended, on) if ended else ctx.now
    )
    return logged(entry, handle, ctx.member.zone, ctx.now)


def add_entry(ctx: Context, label: str, length: int, category: Category, end: int) -> tuple[Span, str]:
    """Also returns the handle by which `unlog_time` finds it."""
    if length > MAX_ENTRY:
        raise Refusal("One entry can be 16 hours at most.")
    end -= end % MINUTE
    content = Content(SpanKind.MANUAL, label=label or "Logged time", category=category.value)
    span = Span(end - round(length / MINUTE) * MINUTE, end, content)
    _check_still_open(ctx, span.start)
    # Among entries the one that began last wins, so those that would beat this one make way.
    rivals = {old for old in entries_in(ctx, span.start, span.end) if old.start >= span.start}
    _cut_out(ctx, rivals, span.start, span.end)
    intake.store(ctx, [span])
    return span, _handle(ctx, span)


def unlog_time(ctx: Context, start: int, end: int, handle: str) -> Message:
    _check_still_open(ctx, start)
    entries = {span for span in entries_in(ctx, start, end) if _handle(ctx, span) == handle}
    if not entries:
        raise Refusal("That entry is gone already.")
    _cut_out(ctx, entries, start, end)
    return unlogged(start, end, ctx.member.zone, ctx.now)


def entries_in(ctx: Context, start: int, end: int) -> list[Span]:
    return spans.touching(ctx.db, ctx.member.id, start + 1, end - 1, SpanKind.MANUAL)


def _cut_out(ctx: Context, entries: set[Span], start: int, end: int) -> None:
    intake.rewrite(
        ctx, judge_for(ctx), entries, [rest for span in entries for rest in outside(span, start, end)]
    )


def _handle(ctx: Context, span: Span) -> str:
    return handle_of(f"{span.content.category} {judge_for(ctx).verdict(span.content).label}")


def _check_still_open(ctx: Context, at: int) -> None:
    if days.day_at(ctx, at).titles_gone:
        raise Refusal(
            "That day's activity has expired, so it can't be scored again. `/focus correct` still works."
        )


def set_score(ctx: Context, start: int, score: int | None) -> Message:
    """Without a score, the member's own is taken away."""
    day, zone = days.day_at(ctx, start), ctx.member.zone
    found = intervals.between(ctx.db, ctx.user_id, start, start + QUARTER)
    if not found or found[0].score is None:
        raise Refusal(
            f"The quarter hour from {words.moment(start, day.as_shown(zone, ctx.now).zone, ctx.now)} "
            "has no score to correct. `/focus log` adds time that no tracker saw."
        )
    intervals.save(ctx.db, ctx.user_id, changed := replace(found[0], member_score=score))
    report = refold(ctx, day)
    days.update_card(ctx, report)
    rule = _rule_behind(found[0], score) if score and not entries_in(ctx, start, start + QUARTER) else None
    after = report.day.as_shown(zone, ctx.now)
    return corrected(start, changed.score or 0, day, after, ctx.now, rule)


def _rule_behind(interval: Interval, score: int) -> Rule | None:
    """Where one app or site took half of the time, and the member disagrees about what it is."""
    if not interval.uses or 4 <= score <= 6:
        return None
    main, meant = interval.uses[0], Category.PRODUCTIVE if score > 5 else Category.DISTRACTING
    nameable = main.label != PRIVATE_LABEL and len(main.label) <= 100
    disputed = nameable and main.category is not meant and 2 * main.time >= interval.counted
    return Rule(main.label, meant) if disputed else None


def _past_instant(ctx: Context, typed_time: str, typed_day: str | None) -> int:
    """Without a day, a time that has not come yet may mean last night's."""
    minute = times.minute_of_day(typed_time)
    day = day_typed(ctx, typed_day).as_shown(ctx.member.zone, ctx.now)
    candidates = instants_at(day, minute)
    if not typed_day:
        last_night = instants_at(days.day_at(ctx, day.start - 1), minute)
        candidates += [at for at in last_night if ctx.now - at < 12 * HOUR]
    if passed := [at for at in candidates if at <= ctx.now]:
        return max(passed)
    raise Refusal(f'"{typed_time}" has not come on that day. Use the 24-hour clock, or give the `day` too.')


# -- Pausing, resuming and calling it a day.


def pause(ctx: Context, length: int | None) -> Message:
    """Pausing again sets a new end."""
    if length and length > MAX_TIMED_PAUSE:
        raise Refusal("A timed pause can last a year at most. Without a length it lasts until you resume.")
    until = ctx.now + length if length else UNTIL_RESUMED
    _extend(ctx, BreakKind.PAUSE, until)
    return paused(until, ctx.member.zone, ctx.now)


def finish_day(ctx: Context, meant: date | None = None) -> Message:
    today = days.today(ctx)
    if meant not in (None, today.date):
        raise Refusal("That day is over already. `/focus done` ends today.")
    _extend(ctx, BreakKind.DONE, today.end)
    return done(today)


def resume(ctx: Context) -> Message:
    if not _end(ctx, BreakKind.PAUSE, BreakKind.DONE):
        hint = "" if is_collecting(ctx) else " Collection is, though: `/data privacy` turns it on again."
        raise Refusal(f"You aren't paused, so there is nothing to resume.{hint}")
    return RESUMED


def ends_before(ctx: Context, change: Callable[[], Message]) -> tuple[Message, list[Break]]:
    """Makes the change, and returns what `restore` needs to take it back."""
    before = _running(ctx)
    message, known = change(), {(taken.kind, taken.start) for taken in before}
    after = _running(ctx)
    begun = [replace(taken, end=taken.start) for taken in after if (taken.kind, taken.start) not in known]
    return message, [taken for taken in before if taken not in after] + begun


def restore(ctx: Context, earlier: Sequence[Break], since: int) -> Message:
    """The time since is scored as if nothing had been changed."""
    for taken in earlier:
        stored_days.save_break(ctx.db, ctx.user_id, taken)
    if since < quarter_of(ctx.now):  # the running quarter hour has no score yet
        mark_stale(ctx, [(since, quarter_of(ctx.now))])
    standing = {taken.kind: taken.end for taken in _running(ctx)}
    if BreakKind.PAUSE in standing:
        return paused(standing[BreakKind.PAUSE], ctx.member.zone, ctx.now)
    return done(days.today(ctx)) if BreakKind.DONE in standing else Message("▶️ Scoring goes on.")


def end_pause(ctx: Context) -> bool:
    return _end(ctx, BreakKind.PAUSE)


def is_on_break(ctx: Context) -> bool:
    return any(taken.kind is not BreakKind.UNCOLLECTED for taken in _running(ctx))


def is_collecting(ctx: Context) -> bool:
    return all(taken.kind is not BreakKind.UNCOLLECTED for taken in _running(ctx))


def set_collecting(ctx: Context, collecting: bool) -> None:
    if collecting:
        _end(ctx, BreakKind.UNCOLLECTED)
    else:
        _extend(ctx, BreakKind.UNCOLLECTED, UNTIL_RESUMED)


def _end(ctx: Context, *kinds: BreakKind) -> bool:
    running = [taken for taken in _running(ctx) if taken.kind in kinds]
    for taken in running:
        stored_days.save_break(ctx.db, ctx.user_id, replace(taken, end=ctx.now))
    return bool(running)


def _running(ctx: Context) -> list[Break]:
    # Also one that lies ahead, which is how it looks after the clock was set back.
    return stored_days.explicit_breaks(ctx.db, ctx.member.id, ctx.now, UNTIL_RESUMED)


def _extend(ctx: Context, kind: BreakKind, until: int) -> None:
    start = next((taken.start for taken in _running(ctx) if taken.kind is kind), ctx.now)
    stored_days.save_break(ctx.db, ctx.user_id, Break(kind, start, until))


# -- Replies to the commands that change a day.


def corrected(start: int, score: int, before: Day, after: Day, now: int, rule: Rule | None) -> Message:
    """`rule` is one that would have given such a score by itself."""
    quarter = f"{words.clock_time(start, after.zone)} to {words.moment(start + QUARTER, after.zone, now)}"
    moved = (
        f"stays at {after.meter}"
        if before.meter == after.meter
        else f"goes from {before.meter} to {after.meter}"
    )
    whose = "today's" if now < after.end else "that day's"
    text = f"{quarter} now scores **{score}/10**, and {whose} meter {moved}."
    if rule is None:
        return Message(
            f"{text}\n-# Focused minutes stay as they were: they go by category, which `/rule add` sets."
        )
    label = f"Always count {shortened(rule.pattern, 40)} as {rule.category}"
    return Message(
        f"{text}\n-# That changes this score only. A rule changes your focused minutes too, "
        "and holds for good.",
        rows=((Button(label, f"rule.always:{handle_of(rule.pattern)}:{rule.category}"),),),
    )


def logged(span: Span, handle: str, zone: str, now: int) -> Message:
    content = span.content
    return Message(
        f"Logged **{words.plain(content.label)}** as {content.category}: "
        f"{words.duration(span.end - span.start)}, "
        f"{words.clock_time(span.start, zone)} to {words.moment(span.end, zone, now)}.",
        rows=((Button("Undo", f"focus.unlog:{span.start // MINUTE}:{span.end // MINUTE}:{handle}"),),),
    )


def unlogged(start: int, end: int, zone: str, now: int) -> Message:
    return Message(
        f"Removed what you logged from {words.clock_time(start, zone)} to {words.moment(end, zone, now)}."
    )


def paused(until: int, zone: str, now: int) -> Message:
    end = "you resume" if until == UNTIL_RESUMED else words.moment(until, zone, now)
    return Message(f"⏸️ Paused until {end}. Nothing is scored meanwhile, and I'll keep quiet.", rows=_RESUME)


def done(day: Day) -> Message:
    return Message(
        f"🏁 Done for today, at meter {day.meter} with {words.duration(day.focused)} focused. "
        "Until your next day the meter can only rise, and I won't nag.",
        rows=_RESUME,
    )
