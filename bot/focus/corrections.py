"""Use cases by which a member corrects their own time: a better score, logged time, or a break."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from bot.core import words
from bot.core.context import Context
from bot.core.messages import Button, Message
from bot.focus import intake
from bot.focus.days import classifier_for, day_at, report_of, today, update_card
from bot.focus.rules import handle_of
from bot.focus.scoring import mark_stale, recompute_meter
from bot.focus.views import parse_day
from bot.text import times
from domain.focus.categories import Category, Rule
from domain.focus.days import Day, instants_at
from domain.focus.intervals import Interval
from domain.focus.rules import PRIVATE_LABEL
from domain.focus.spans import UNTIL_RESUMED, Break, BreakKind, Content, Span, SpanKind, outside
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import DAY, HOUR, MINUTE, QUARTER, quarter_of
from storage.focus import days, intervals, spans

MAX_ENTRY = 16 * HOUR
MAX_TIMED_PAUSE = 366 * DAY
_RESUME = ((Button("Resume", "focus.resume"),),)


# Scores


def correct(ctx: Context, score: int, typed_time: str | None, typed_day: str | None) -> Message:
    """Sets the score of the quarter hour at a typed time, or else of the latest scored one."""
    at = _past_instant(ctx, typed_time, typed_day) if typed_time else None
    return set_score(ctx, quarter_of(at) if at else latest_scored(ctx, parse_day(ctx, typed_day)), score)


def score_as_productive(ctx: Context, start: int) -> Message:
    return set_score(ctx, start, 10)


def set_score(ctx: Context, start: int, score: int | None) -> Message:
    """Sets the member's own score for a quarter hour, or with None removes it."""
    day, zone = day_at(ctx, start), ctx.member.zone
    found = intervals.between(ctx.db, ctx.user_id, start, start + QUARTER)
    if not found or found[0].score is None:
        raise Refusal(
            f"The quarter hour from {words.moment(start, day.as_shown(zone, ctx.now).zone, ctx.now)} "
            "has no score to correct. `/focus log` adds time that no tracker saw."
        )
    intervals.save(ctx.db, ctx.user_id, changed := replace(found[0], member_score=score))
    report = recompute_meter(ctx, day)
    update_card(ctx, report)
    rule = _suggested_rule(found[0], score) if score and not entries_in(ctx, start, start + QUARTER) else None
    after = report.day.as_shown(zone, ctx.now)
    quarter = _time_range(start, start + QUARTER, after.zone, ctx.now)
    whose = "today's" if ctx.now < after.end else "that day's"
    moved = "stays at" if day.meter == after.meter else f"goes from {day.meter} to"
    text = f"{quarter} now scores **{changed.score or 0}/10**, and {whose} meter {moved} {after.meter}."
    if rule is None:
        note = "Focused minutes stay as they were: they go by category, which `/rule add` sets."
        return Message(f"{text}\n-# {note}")
    note = "That changes this score only. A rule changes your focused minutes too, and holds for good."
    label = f"Always count {shortened(rule.pattern, 40)} as {rule.category}"
    button = Button(label, f"rule.always:{handle_of(rule.pattern)}:{rule.category}")
    return Message(f"{text}\n-# {note}", rows=((button,),))


def latest_scored(ctx: Context, day: Day) -> int:
    scored = report_of(ctx, day).scored
    if not scored:
        raise Refusal("Nothing has been scored on that day. `/focus log` adds time that no tracker saw.")
    return scored[-1].interval.start


def _suggested_rule(interval: Interval, score: int) -> Rule | None:
    """Suggests a rule if one app or site took half of the time and the score disputes its category."""
    if not interval.uses or 4 <= score <= 6:
        return None
    main, meant = interval.uses[0], Category.PRODUCTIVE if score > 5 else Category.DISTRACTING
    nameable = main.label != PRIVATE_LABEL and len(main.label) <= 100
    disputed = nameable and main.category is not meant and 2 * main.time >= interval.counted
    return Rule(main.label, meant) if disputed else None


def _past_instant(ctx: Context, typed_time: str, typed_day: str | None) -> int:
    """Reads a typed time that has passed. Without a day, one still to come may mean last night's."""
    minute = times.minute_of_day(typed_time)
    day = parse_day(ctx, typed_day).as_shown(ctx.member.zone, ctx.now)
    candidates = instants_at(day, minute)
    if not typed_day:
        last_night = instants_at(day_at(ctx, day.start - 1), minute)
        candidates += [at for at in last_night if ctx.now - at < 12 * HOUR]
    if passed := [at for at in candidates if at <= ctx.now]:
        return max(passed)
    raise Refusal(f'"{typed_time}" has not come on that day. Use the 24-hour clock, or give the `day` too.')


def _time_range(start: int, end: int, zone: str, now: int) -> str:
    return f"{words.clock_time(start, zone)} to {words.moment(end, zone, now)}"


# Logged time


def log_time(
    ctx: Context, label: str, length: int, category: Category, ended: str | None, on: str | None
) -> Message:
    if on and not ended:
        raise Refusal("With a day, also give the time that it `ended`.")
    end = _past_instant(ctx, ended, on) if ended else ctx.now
    return logged_message(ctx, *add_entry(ctx, label, length, category, end))


def add_entry(ctx: Context, label: str, length: int, category: Category, end: int) -> tuple[Span, str]:
    """Stores logged time. Returns its span, and the handle by which `unlog_time` finds it."""
    if length > MAX_ENTRY:
        raise Refusal("One entry can be 16 hours at most.")
    end -= end % MINUTE
    content = Content(SpanKind.MANUAL, label=label or "Logged time", category=category.value)
    span = Span(end - round(length / MINUTE) * MINUTE, end, content)
    _check_not_expired(ctx, span.start)
    # Among entries the one that began last wins, so those that would beat this one make way.
    rivals = {old for old in entries_in(ctx, span.start, span.end) if old.start >= span.start}
    _cut_out(ctx, rivals, span.start, span.end)
    intake.store(ctx, [span])
    return span, _entry_handle(ctx, span)


def logged_message(ctx: Context, span: Span, handle: str) -> Message:
    start, end, content = span
    return Message(
        f"Logged **{words.escape(content.label)}** as {content.category}: "
        f"{words.duration(end - start)}, {_time_range(start, end, ctx.member.zone, ctx.now)}.",
        rows=((Button("Undo", f"focus.unlog:{start // MINUTE}:{end // MINUTE}:{handle}"),),),
    )


def unlog_time(ctx: Context, start: int, end: int, handle: str) -> Message:
    _check_not_expired(ctx, start)
    entries = {span for span in entries_in(ctx, start, end) if _entry_handle(ctx, span) == handle}
    if not entries:
        raise Refusal("That entry is gone already.")
    _cut_out(ctx, entries, start, end)
    return Message(f"Removed what you logged from {_time_range(start, end, ctx.member.zone, ctx.now)}.")


def entries_in(ctx: Context, start: int, end: int) -> list[Span]:
    return spans.touching(ctx.db, ctx.member.id, start + 1, end - 1, SpanKind.MANUAL)


def _cut_out(ctx: Context, entries: set[Span], start: int, end: int) -> None:
    remains = [rest for span in entries for rest in outside(span, start, end)]
    intake.rewrite(ctx, classifier_for(ctx), entries, remains)


def _entry_handle(ctx: Context, span: Span) -> str:
    return handle_of(f"{span.content.category} {classifier_for(ctx).verdict(span.content).label}")


def _check_not_expired(ctx: Context, at: int) -> None:
    if day_at(ctx, at).titles_gone:
        raise Refusal(
            "That day's activity has expired, so it can't be scored again. `/focus correct` still works."
        )


# Breaks


def pause(ctx: Context, length: int | None) -> Message:
    """Pauses scoring for a length of time, or until resumed. Pausing again sets a new end."""
    if length and length > MAX_TIMED_PAUSE:
        raise Refusal("A timed pause can last a year at most. Without a length it lasts until you resume.")
    until = ctx.now + length if length else UNTIL_RESUMED
    _start_or_extend(ctx, BreakKind.PAUSE, until)
    return _paused_message(ctx, until)


def finish_day(ctx: Context, meant: date | None = None) -> Message:
    day = today(ctx)
    if meant not in (None, day.date):
        raise Refusal("That day is over already. `/focus done` ends today.")
    _start_or_extend(ctx, BreakKind.DONE, day.end)
    return _done_message(day)


def resume(ctx: Context) -> Message:
    if not _end_breaks(ctx, BreakKind.PAUSE, BreakKind.DONE):
        hint = "" if is_collecting(ctx) else " Collection is, though: `/data privacy` turns it on again."
        raise Refusal(f"You aren't paused, so there is nothing to resume.{hint}")
    return Message("▶️ Resumed. Scoring goes on from now.")


def end_pause(ctx: Context) -> bool:
    return _end_breaks(ctx, BreakKind.PAUSE)


def is_on_break(ctx: Context) -> bool:
    return any(taken.kind is not BreakKind.UNCOLLECTED for taken in _running_breaks(ctx))


def is_collecting(ctx: Context) -> bool:
    return all(taken.kind is not BreakKind.UNCOLLECTED for taken in _running_breaks(ctx))


def set_collecting(ctx: Context, collecting: bool) -> None:
    if collecting:
        _end_breaks(ctx, BreakKind.UNCOLLECTED)
    else:
        _start_or_extend(ctx, BreakKind.UNCOLLECTED, UNTIL_RESUMED)


def change_breaks(ctx: Context, change: Callable[[], Message]) -> tuple[Message, list[Break]]:
    """Runs a change to the member's breaks. Returns its reply, and what `restore` needs to undo it."""
    before = _running_breaks(ctx)
    message, known = change(), {(taken.kind, taken.start) for taken in before}
    after = _running_breaks(ctx)
    begun = [replace(taken, end=taken.start) for taken in after if (taken.kind, taken.start) not in known]
    return message, [taken for taken in before if taken not in after] + begun


def restore(ctx: Context, earlier: Sequence[Break], since: int) -> Message:
    """Puts breaks back as they were, and scores the time since as if they had never changed."""
    for taken in earlier:
        days.save_break(ctx.db, ctx.user_id, taken)
    if since < quarter_of(ctx.now):  # the running quarter hour has no score yet
        mark_stale(ctx, [(since, quarter_of(ctx.now))])
    standing = {taken.kind: taken.end for taken in _running_breaks(ctx)}
    if BreakKind.PAUSE in standing:
        return _paused_message(ctx, standing[BreakKind.PAUSE])
    return _done_message(today(ctx)) if BreakKind.DONE in standing else Message("▶️ Scoring goes on.")


def _running_breaks(ctx: Context) -> list[Break]:
    # Includes breaks that start in the future, as a running one does after the clock is set back.
    return days.explicit_breaks(ctx.db, ctx.member.id, ctx.now, UNTIL_RESUMED)


def _start_or_extend(ctx: Context, kind: BreakKind, until: int) -> None:
    start = next((taken.start for taken in _running_breaks(ctx) if taken.kind is kind), ctx.now)
    days.save_break(ctx.db, ctx.user_id, Break(kind, start, until))


def _end_breaks(ctx: Context, *kinds: BreakKind) -> bool:
    running = [taken for taken in _running_breaks(ctx) if taken.kind in kinds]
    for taken in running:
        days.save_break(ctx.db, ctx.user_id, replace(taken, end=ctx.now))
    return bool(running)


def _paused_message(ctx: Context, until: int) -> Message:
    end = "you resume" if until == UNTIL_RESUMED else words.moment(until, ctx.member.zone, ctx.now)
    return Message(f"⏸️ Paused until {end}. Nothing is scored meanwhile, and I'll keep quiet.", rows=_RESUME)


def _done_message(day: Day) -> Message:
    return Message(
        f"🏁 Done for today, at meter {day.meter} with {words.duration(day.focused)} focused. "
        "Until your next day the meter can only rise, and I won't nag.",
        rows=_RESUME,
    )
