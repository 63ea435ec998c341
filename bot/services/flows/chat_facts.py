"""What the rules make of a message: the situation to speak to, and the facts that belong in the reply."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from bot.formats import typed
from bot.formats.phrases import built_in_phrases
from bot.messages import errors, words
from bot.messages.chat import answers, notices
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.chat.grounds import Grounds, Setting
from bot.services.flows import chat_memory, chat_recall, chat_small_talk
from bot.services.focus import breaks, calendar, corrections, views
from domain.chat.meaning import ASKS_FOR_DATA, CHANGES_STATE, Gravity, Intent, Meaning
from domain.chat.understand import understand
from domain.focus.days import instants_at
from domain.focus.meter import Band
from domain.focus.report import Report
from domain.memory.requests import request_in
from domain.refusal import Refusal
from domain.time import HOUR
from storage.focus import days

_PAUSE_CLAUSE = re.compile(
    r"(?:^|[,.;!\n]|\b(?:so|and|please)\b)\s*((?:can you )?pause\b[^,.;!\n]{0,60})", re.IGNORECASE
)
_BY_BAND = {Band.HAPPY: "report_good", Band.NEUTRAL: "report_middling", Band.ANGRY: "report_poor"}
_ABOUT_A_DAY: dict[Intent, Callable[[Report, str], str]] = {
    Intent.HOW_AM_I_DOING: answers.standing,
    Intent.DAY_REPORT: answers.day_report,
    Intent.TOP_APPS: answers.top_apps,
    Intent.DISTRACTIONS: answers.distractions,
    Intent.GOAL: answers.goal,
    Intent.WHY_SCORE: answers.why,
}


def grounds_for(call: Call, text: str, meaning: Meaning, setting: Setting) -> Grounds:
    """Also carries out what was asked for."""
    calm = meaning.gravity is Gravity.NONE and not setting.crisis
    if calm and (known := chat_small_talk.from_facts(call, text, meaning, setting)):
        return known
    intent, request = meaning.intent, request_in(text) or chat_memory.time_given(call, text, setting)
    done = None
    if request and meaning.gravity is not Gravity.SELF_HARM:
        done = chat_memory.granted(call, request, setting)
    if done and meaning.gravity is Gravity.SERIOUS:  # as in "remember that my chemo is on Friday"
        return replace(done, situation="serious", facts="", postscript=done.facts, unkept=True)
    if meaning.gravity is not Gravity.NONE:
        situation = "self_harm" if meaning.gravity is Gravity.SELF_HARM else "serious"
        pointer = notices.HELP_IN_BRIEF if setting.crisis and situation == "serious" else ""
        return Grounds(situation, final=True, postscript=_pause_within(call, text, setting) or pointer)
    if done:
        return done
    if not setting.crisis and (recalled := chat_recall.brought_to_mind(call, text, meaning, setting)):
        return recalled
    if intent in ASKS_FOR_DATA | CHANGES_STATE:
        grounds = _about_the_day(call, text, meaning, setting)
        return replace(grounds, final=grounds.final or setting.crisis)
    return _in_a_crisis(intent) if setting.crisis else _just_talking(call, text, meaning, setting)


def _in_a_crisis(intent: Intent) -> Grounds:
    if intent in (Intent.DISAGREE, Intent.HELP, Intent.GOODBYE):  # which mean something else now
        return Grounds("self_harm", final=True)
    light = intent in (Intent.THANKS, Intent.GREETING, Intent.AGREE, Intent.WHO_ARE_YOU, Intent.PRIVACY)
    return Grounds(intent if light else "serious", final=True, postscript=notices.HELP_IN_BRIEF)


def _just_talking(call: Call, text: str, meaning: Meaning, setting: Setting) -> Grounds:
    if not text:
        return Grounds("no_text", final=True)
    if command := notices.command_for(text, talker=call.member.just_talk):
        return Grounds("cannot", command, final=True)
    if meaning.intent in (Intent.SEXUAL, Intent.PRIVACY, Intent.REMEMBER_OR_REMIND):
        return Grounds(meaning.intent, final=True)
    return chat_memory.with_an_offer(call, text, chat_small_talk.worded(text, meaning, setting), setting)


def _about_the_day(call: Call, text: str, meaning: Meaning, setting: Setting) -> Grounds:
    if meaning.intent is Intent.RESUME and not breaks.is_on_break(call) and "resume" not in text.lower():
        return Grounds(Intent.GREETING)  # "I'm back"
    if setting.public or call.member.just_talk:
        return Grounds("not_here" if setting.public else "no_meter", final=True)
    try:
        if meaning.intent in ASKS_FOR_DATA:
            return _look_up(call, meaning)
        if setting.may_not_change:
            raise Refusal(setting.may_not_change)
        return Grounds.changed(_apply(call, text, meaning))
    except Refusal as refusal:
        return Grounds("cannot", errors.explain(refusal).text, final=True)


def _pause_within(call: Call, text: str, setting: Setting) -> str:
    """The one request that serious talk does not set aside, as in "my dad died, pause for a week"."""
    clause = _PAUSE_CLAUSE.search(text)
    meaning = understand(clause[1], built_in_phrases()) if clause else None
    if not (clause and meaning and meaning.intent is Intent.PAUSE):
        return ""
    return _about_the_day(call, clause[1], meaning, setting).facts.removeprefix("⏸️ ")


def _look_up(call: Call, meaning: Meaning) -> Grounds:
    today = calendar.today(call)
    if meaning.intent is Intent.STREAK:
        length = calendar.streak(call, today)
        return Grounds(
            "report_good" if length > 1 else "report_neutral", answers.streak(length, today.goal_minutes)
        )
    if meaning.intent is Intent.WEEK_REPORT:
        week = days.between(call.db, call.user_id, today.date - timedelta(days=6), today.date)
        if not week:
            return Grounds("cannot", answers.nothing("this week"))
        return Grounds("report_neutral", answers.week(week))
    on = typed.past_date(meaning.day, today.date) if meaning.day else today.date
    by_date = f"on {words.long_date(on, today.date.year)}"
    when = {0: "today", 1: "yesterday"}.get((today.date - on).days, by_date)
    report = views.up_to_the_minute(call, calendar.day_on(call, on))
    if not report.steps:
        return Grounds("cannot", answers.nothing(when))
    # The voice's verdicts on a day speak of one that can still be turned around.
    judged = when == "today" and meaning.intent in (Intent.HOW_AM_I_DOING, Intent.DAY_REPORT)
    return Grounds(
        _BY_BAND[report.band] if judged else "report_neutral", _ABOUT_A_DAY[meaning.intent](report, when)
    )


def _apply(call: Call, text: str, meaning: Meaning) -> Message:
    if meaning.intent is Intent.RESUME:
        return breaks.resume(call)
    if meaning.intent is Intent.DONE:
        return breaks.finish_day(call)
    if meaning.intent is Intent.THAT_WAS_WORK:
        return corrections.correct(call, 10, None, None)
    if meaning.until:
        return breaks.pause(call, _next_instant(call, meaning.until) - call.now)
    if not meaning.length and re.search(r"\b(until|till?|for the)\b", text, re.IGNORECASE):
        raise Refusal("I couldn't tell until when. Give me a length, like “pause for 2 days”.")
    # A passing "brb" must not stop the scoring for good. `/focus pause` can.
    return breaks.pause(call, typed.length(meaning.length) if meaning.length else HOUR)


def _next_instant(call: Call, until: str) -> int:
    today = calendar.today(call)
    if until == "tomorrow":
        return today.end
    minutes = typed.readings_of(until)
    coming = [
        at for day in (today, calendar.day_at(call, today.end)) for m in minutes for at in instants_at(day, m)
    ]
    return min((at for at in coming if at > call.now), default=call.now + 24 * HOUR)
