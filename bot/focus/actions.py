"""Chat's actions for breaks, logged time and corrected scores."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from bot.core import follow_ups, words
from bot.core.actions import Reading, ReplyPlan, Request, action, ask, choose, intent, merged, run, simple
from bot.core.context import Context
from bot.core.messages import Message
from bot.focus import corrections, days
from domain.chat.phrasing import amendment, has, plain, telling_words, without
from domain.chat.turns import Expectation, Option, Step, reminder_spoken_of
from domain.focus.categories import Category
from domain.focus.days import Day
from domain.focus.spans import UNTIL_RESUMED, Break
from domain.refusal import Refusal
from domain.text import shortened
from domain.time import HOUR, MINUTE, QUARTER, quarter_of
from domain.when.periods import length_in, past_span_in
from storage import reminders
from storage.focus import days as stored_days
from storage.focus import intervals

A_LENGTH = r"(?: (?:for|until|till) [\w :.]+| \d[\w :.]*)?"
_WITHOUT_END = (
    "until (?:i resume|i say|i tell you|i come back|i am back|i'm back|further notice)|indefinitely"
)


_LOGGING = "log|add|count|record|track|put me down|credit me|enter|note|mark"
_LINKS = r"(?i)^(?:\W|(?:of|for|on|in|doing|about|an?)\b)+|(?: (?:of|for|on|in|at|about))*[ ,.!?]*$"
_A_SCORE = (
    r"(?i)(?:\b(?:an?|to|as|be|it|score(?: of)?) |^)(10|[1-9])(?:/10| out of 10)?(?![:.]\d|\w| ?[ap]m\b| o')"
)
_THE_LATEST = r"(?:the |that |my )?(?:last |latest )?(?:quarter(?: of an)?[ -]hour|15 min\w*)"
_A_VERDICT = (
    r"(n'?t |not |never )?(?:really |actually |an? |being |for )*"
    r"(?:(work|productive|focus|study|research|lecture|should count)|distract|slacking|procrastinat|wast)"
)


# -- Pausing, snoozing, and study rooms.


def amended_length(ctx: Context, text: str) -> int | None:
    """The length in "make it 20 minutes", "actually until 4" or "30"."""
    rest = re.sub(r"^(\d+)$", r"\1 minutes", amendment(text))
    found = length_in(rest if has("until|till|for", rest) else f"for {rest}", ctx.member.zone, ctx.now)
    return found.length if found and not without("then|for", found.rest).strip(" ,.") else None


def _changing(ctx: Context, change: Callable[[], Message]) -> ReplyPlan:
    message, before = corrections.ends_before(ctx, change)
    return ReplyPlan(message, undo=(restore_breaks(before, ctx.now),) if before else ())


@action(
    "breaks restore",
    overwrites=lambda ctx, it: sorted(
        map(repr, stored_days.explicit_breaks(ctx.db, ctx.user_id, it["since"], UNTIL_RESUMED))
    ),
)
def restore_breaks(ctx: Context, earlier: list[Break], since: int) -> Message:
    return corrections.restore(ctx, earlier, since)


@action("focus pause")
def pause(ctx: Context, length: int | None) -> ReplyPlan:
    return replace(_changing(ctx, lambda: corrections.pause(ctx, length)), expects=Expectation("focus_pause"))


@intent("focus_pause", "Pause scoring", rf"pause(?: scoring| tracking)?{A_LENGTH}|brb", needs_meter=True)
def _pause(ctx: Context, request: Request) -> Reading:
    if request.known is not None:
        return pause(length) if (length := amended_length(ctx, request.text)) else None
    if has("pause (?:it|that)", request.text) and reminder_spoken_of(
        reminders.listed(ctx.db, ctx.user_id), request.last, ctx.now
    ):
        return follow_ups.read(ctx, "timer_pause", request)
    if has(_WITHOUT_END, request.text):
        return pause(None)
    found = length_in(request.text, ctx.member.zone, ctx.now)
    return pause(found.length if found else HOUR)  # a passing "brb" must not stop the scoring for good


@action("focus resume")
def resume(ctx: Context) -> ReplyPlan:
    return _changing(ctx, lambda: corrections.resume(ctx))


@intent("focus_resume", "Resume scoring", r"resume|unpause|i'?m back", public=True)
def _resume(ctx: Context, request: Request) -> Reading:
    is_an_order = request.chosen or has("resume|unpause|tracking|scoring|meter", request.text)
    if request.public:
        return ReplyPlan(situation="not_here") if is_an_order else None
    if is_an_order and ctx.member.just_talk:
        return follow_ups.read(ctx, "settings_change", replace(request, text="meter on"))
    if is_an_order or corrections.is_on_break(ctx):
        return resume()
    return ReplyPlan(situation="greeting", final=False) if has("back$", request.text) else None


simple(
    "focus_done",
    "focus done",
    lambda ctx: _changing(ctx, lambda: corrections.finish_day(ctx)),
    "Call it a day",
    r"(?:i'?m |i am )?done for (?:today|the day)|call it a day",
    changes=True,
    needs_meter=True,
)


# -- What a member says of their own time: time that no tracker saw, or a better score.


_AROUND_AN_ACTIVITY = (
    rf"{_LOGGING}|with(?= (?:of|$))|time|that|i've|i'm|i|have|had|been|was|just|did|spent|like|earlier|ending"
    r"|as (?:an? )?(?:productive|neutral|distract\w+|focus\w*|work)|to my (?:day|time|focus)"
    "|the past|the last"
)


class LoggedTime(NamedTuple):
    label: str
    length: int
    category: Category
    end: int


@action("focus log")
def log(ctx: Context, entry: LoggedTime, replacing: Step | None = None) -> ReplyPlan:
    """`replacing` takes an earlier entry back first, in the same savepoint."""
    before = [run(ctx, replacing)] if replacing else []
    covered = [
        LoggedTime(old.content.label, old.end - old.start, Category(old.content.category), old.end)
        for old in sorted(
            corrections.entries_in(ctx, entry.end - entry.length, entry.end), key=lambda old: old.start
        )
    ]
    span, handle = corrections.add_entry(ctx, *entry)
    undo = unlog(entry._replace(length=span.end - span.start, end=span.end), handle, covered)
    message = corrections.logged(span, handle, ctx.member.zone, ctx.now)
    return merged(
        [*before, ReplyPlan(message, undo=(undo,), expects=Expectation("focus_log", undo.arguments))]
    )


@action("focus unlog")
def unlog(ctx: Context, entry: LoggedTime, handle: str, covered: list[LoggedTime]) -> ReplyPlan:
    """The entries that had made way for it come back."""
    message = corrections.unlog_time(ctx, entry.end - entry.length, entry.end, handle)
    for old in covered:
        corrections.add_entry(ctx, *old)
    return ReplyPlan(message, undo=(log(entry),))


@intent("focus_log", "Log that time", r"log (?:\d|an? hour|half an hour).*", needs_meter=True)
def _log(ctx: Context, request: Request) -> Reading:
    known, answer = request.known or {}, request.text
    if "entry" in known:
        length = amended_length(ctx, answer)
        return (
            log(LoggedTime(*known["entry"])._replace(length=length), Step(unlog.name, known))
            if length
            else None
        )
    if known.get("needs") == "end":
        answer = "ending at " + without("at|it ended|ended|until|around|about", answer)
    elif known and answer.isdigit():
        answer += " minutes"
    text = f"{known.get('text', '')} {answer}".strip()
    spent = past_span_in(text, ctx.member.zone, ctx.now)
    if not spent.length or spent.length < MINUTE:
        return None if known else ask("For how long?", "focus_log", text=text, needs="length")
    # Without its end, time on another day or earlier in this one would be put where it was not.
    is_over = spent.day not in (None, days.today(ctx).date) or has("morning|earlier|last night", text)
    if spent.end is None and is_over:
        return (
            None
            if known.get("needs") == "end"
            else ask("When did it end?", "focus_log", text=text, needs="end")
        )
    category = next(
        (each for each in Category if has(rf"as (?:an? )?{each[:8]}\w*", text)), Category.PRODUCTIVE
    )
    label = shortened(re.sub(_LINKS, "", without(_AROUND_AN_ACTIVITY, spent.rest)), 60)
    step = log(LoggedTime(label, spent.length, category, spent.end or ctx.now))
    if request.chosen or known or has(_LOGGING, text):
        return step
    if has("didn'?t|did not|haven'?t|never", text):
        return None
    what = words.duration(spent.length) + (f" of {words.plain(label)}" if label else "")
    return choose(f"Shall I log {what} as {category}?", Option("Log it", step))


def _own_score(ctx: Context, arguments: Mapping[str, Any]) -> int | None:
    found = intervals.between(ctx.db, ctx.user_id, arguments["start"], arguments["start"] + QUARTER)
    return found[0].member_score if found else None


@action("focus correct", overwrites=_own_score)
def correct(ctx: Context, start: int, score: int | None) -> ReplyPlan:
    undo = correct(start, _own_score(ctx, {"start": start}))
    expects = Expectation("focus_correct", {"start": start})
    return ReplyPlan(corrections.set_score(ctx, start, score), undo=(undo,), expects=expects)


@intent("focus_correct", "Correct a score", r"(?:no,? )?that was (?:work|productive)", needs_meter=True)
def _correct(ctx: Context, request: Request) -> Reading:
    text, zone = request.text, ctx.member.zone
    if stated := list(re.finditer(_A_SCORE, text)):
        score: int | None = int(stated[-1][1])
        text = text[: stated[-1].start()] + text[stated[-1].end() :]
    else:
        score = _score_by_words(text)
    spent = past_span_in(without(_THE_LATEST, text), zone, ctx.now)
    if request.known is not None and not spent.end:
        return correct(request.known["start"], score) if score else None
    if spent.length and spent.length > QUARTER:
        question = "I correct one quarter hour at a time. Shall I log that time as productive instead?"
        if score == 1:
            raise Refusal("I correct one quarter hour at a time, so nothing was changed. Name a time in it.")
        return choose(question, Option("Log it", intent="focus_log", text=request.text))
    day = days.day_on(ctx, spent.day) if spent.day else days.today(ctx)
    start = quarter_of(spent.end - (spent.length or 0)) if spent.end else _latest(ctx, day, text)
    question = f"Which score should the quarter hour from {words.moment(start, zone, ctx.now)} have, 1 to 10?"
    return correct(start, score) if score else ask(question, "focus_correct", start=start)


def _latest(ctx: Context, day: Day, text: str) -> int:
    """The last scored quarter hour, or the last that was mostly spent in an app that the text names."""
    scored, said = [step.interval for step in days.report_of(ctx, day).scored], telling_words(text)
    named = [each.start for each in scored if each.uses and telling_words(each.uses[0].label) & said]
    return named[-1] if named else corrections.latest_scored(ctx, day)


def _score_by_words(text: str) -> int | None:
    """The last verdict counts: "that wasn't a distraction, it was research"."""
    verdicts = re.findall(_A_VERDICT, plain(text))
    is_denied, is_good = map(bool, verdicts[-1]) if verdicts else (False, False)
    return (10 if is_good != is_denied else 1) if verdicts else None
