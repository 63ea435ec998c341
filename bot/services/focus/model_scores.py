"""A model's second opinion on a live quarter hour, tied to a hash of what it was shown."""

import hashlib
import json
from collections import Counter
from dataclasses import replace

from bot.messages.chat import prompts
from bot.messages.chat.prompts import Prompt
from bot.services.call import Call
from bot.services.focus import calendar
from domain.categories.model import Category
from domain.focus.breaks import paused_time
from domain.focus.days import Day
from domain.focus.intervals import Interval
from domain.focus.ranges import covered, cut
from domain.focus.reactions import LIVE_FOR
from domain.focus.spans import FILLED_GAP
from domain.focus.timeline import sightings
from domain.text import shortened
from domain.time import MINUTE, QUARTER
from storage import model_tasks
from storage.focus import breaks, intervals, spans
from storage.memory import memories
from storage.model_tasks import Task

MOST_WINDOWS = 15
MOST_NOTES = 5


def with_model_score(call: Call, old: Interval | None, new: Interval) -> Interval:
    """Keeps the model's score while its input is the same, and asks for one where the interval is live."""
    terms, member = call.installation.model, call.member
    wanted = terms is not None and terms.may_score(member) and call.now - new.end <= LIVE_FOR
    if new.rules_score is None or not (wanted or (old and old.model_score)):
        return new
    if old and old.model_score and not wanted and (old.uses, old.paused) == (new.uses, new.paused):
        return replace(new, model_score=old.model_score, model_input=old.model_input)
    digest = _digest(_activity(call, new.start))
    if old and old.model_input == digest:
        return replace(new, model_score=old.model_score, model_input=digest)
    if wanted:
        model_tasks.add(call.db, Task(member.id, model_tasks.SCORE, new.start, digest, call.now))
    return new


def prompt_for(call: Call, task: Task) -> Prompt | None:
    activity = _activity(call, task.subject)
    return prompts.score(activity) if _digest(activity) == task.details else None


def save_score(call: Call, task: Task, score: int) -> Day | None:
    """The day that has to be folded again, or None where the answer is about something that has changed."""
    found = intervals.between(call.db, call.user_id, task.subject, task.subject + QUARTER)
    if not (found and found[0].rules_score and call.member.uses_model):
        return None
    if _digest(_activity(call, task.subject)) != task.details:
        return None
    intervals.save(call.db, call.user_id, replace(found[0], model_score=score, model_input=task.details))
    return calendar.day_at(call, task.subject)


def _activity(call: Call, start: int) -> dict[str, object]:
    """Whole minutes, so that a few late seconds do not ask the model again. Never the mood."""
    end, terms = start + QUARTER, call.installation.model
    with_titles = terms is not None and terms.sees_titles(call.member)
    reported = spans.touching(call.db, call.user_id, start - FILLED_GAP, end + FILLED_GAP)
    seen = sightings(reported, call.judge())
    pauses = paused_time(breaks.overlapping(call.db, call.user_id, start, end), reported)
    times: Counter[tuple[str, str, str]] = Counter()
    for begin, finish, sighting in cut(start, end, seen):
        if sighting:
            verdict, content = sighting
            title = content.title if with_titles and verdict.category is not Category.PRIVATE else ""
            usual = verdict.category if verdict.known else "unknown"
            times[verdict.label, shortened(title, 150), usual] += (
                finish - begin - covered(begin, finish, pauses)
            )
    windows = sorted((-round(time / MINUTE), *key) for key, time in times.items())[:MOST_WINDOWS]
    day = calendar.day_at(call, start)
    notes = list(memories.between(call.db, call.user_id, day.start, end))[-MOST_NOTES:] if with_titles else []
    return {
        "daily_goal_in_focused_minutes": day.goal_minutes,
        **({"their_notes_today": [shortened(note.text, 200) for note in notes]} if notes else {}),
        "activity": [
            {"app": app, **({"title": title} if title else {}), "usual_category": usual, "minutes": -minutes}
            for minutes, app, title, usual in windows
        ],
    }


def _digest(activity: dict[str, object]) -> str:
    return hashlib.sha256(json.dumps(activity).encode()).hexdigest()[:16]
