"""What a sprint held: by the trackers, or else by the member's own rating."""

from collections.abc import Iterable
from dataclasses import replace

from bot.messages.model import Field, Message
from bot.messages.nudges import sprints as messages
from bot.messages.nudges import tasks as task_messages
from bot.services.call import Call
from bot.services.focus import calendar, intake
from bot.services.nudges import sprints
from domain.categories.model import Category, Verdict
from domain.focus.days import Day
from domain.focus.intervals import Use, largest_first
from domain.focus.ranges import cut
from domain.focus.spans import FILLED_GAP, Content, Kind, Span
from domain.focus.timeline import timeline
from domain.nudges.sprints import Rating, Sprint, State
from domain.nudges.tasks import Task
from domain.refusal import Refusal
from domain.time import DAY
from storage.focus import spans
from storage.nudges import sprints as stored
from storage.nudges import tasks

# The categories of a rated sprint's equal parts.
_LOGGED_AS = {
    Rating.FOCUSED: (Category.PRODUCTIVE,),
    Rating.MIXED: (Category.PRODUCTIVE, Category.NEUTRAL),
    Rating.DISTRACTED: (Category.DISTRACTING,),
}


def uses_in(call: Call, sprint: Sprint) -> list[Use]:
    return largest_first(
        Use(seen.label, seen.category, seen.known, end - start)
        for start, end, seen in _parts(call, sprint)
        if seen
    )


def _parts(call: Call, sprint: Sprint) -> list[tuple[int, int, Verdict | None]]:
    reported = spans.touching(call.db, call.user_id, sprint.start - FILLED_GAP, sprint.end + FILLED_GAP)
    return list(cut(sprint.start, sprint.end, timeline(reported, call.judge())))


def productive(uses: Iterable[Use]) -> int:
    return sum(use.time for use in uses if use.category is Category.PRODUCTIVE)


def focused_in(call: Call, sprint: Sprint) -> int:
    return productive(uses_in(call, sprint))


def show_result(call: Call, start: int) -> Message:
    sprint = stored.get(call.db, call.member.id, start)
    if sprint is None:
        raise Refusal("I no longer have that sprint.")
    uses, task = uses_in(call, sprint), sprints.task_of(call, sprint)
    return messages.ended(
        replace(sprint, focused=productive(uses)), uses, task, call.member, call.now, unasked=False
    )


def rate(call: Call, start: int, rating: Rating) -> Message:
    """What no tracker saw is logged as time entered by hand, so it is scored and counts towards the goal."""
    sprint = stored.get(call.db, call.member.id, start)
    if sprint is None or sprint.state is not State.FINISHED or sprint.rating or not rating:
        raise Refusal("That sprint needs no rating any more.")
    if sprint.is_tracked(uses_in(call, sprint)):
        return show_result(call, start)  # a tracker has caught up since they were asked
    if calendar.day_at(call, start).titles_gone:
        raise Refusal("That day's activity has expired, so it can't be scored again.")
    unseen = [(begin, end) for begin, end, seen in _parts(call, sprint) if not seen]
    intake.store(call, [span for begin, end in unseen for span in _entries(begin, end, rating)])
    rated = replace(sprint, rating=rating, focused=focused_in(call, sprint))
    stored.save(call.db, call.user_id, rated)
    return messages.rated(
        rated, sum(end - begin for begin, end in unseen), sprints.task_of(call, rated), call.member, call.now
    )


def _entries(start: int, end: int, rating: Rating) -> list[Span]:
    parts = _LOGGED_AS[rating]
    edges = [start + (end - start) * n // len(parts) for n in range(len(parts) + 1)]
    contents = [Content(Kind.MANUAL, label="Sprint", category=category.value) for category in parts]
    return [span for span in map(Span, edges, edges[1:], contents) if span.end > span.start]


def fields_for(call: Call, day: Day, *, asked: bool = False) -> tuple[Field, ...]:
    """Unasked, a member whose messages go to a shared channel gets the counts alone."""
    bounds = (call.db, call.user_id, day.start, day.end)
    finished = [(task, _focused_on(call, task)) for task in tasks.finished_between(*bounds)]
    done = [
        _focused(call, sprint) for sprint in stored.begun_between(*bounds) if sprint.state is State.FINISHED
    ]
    return task_messages.day_fields(
        finished, len(done), sum(done), named=asked or call.member.channel_id is None
    )


def _focused_on(call: Call, task: Task) -> int:
    return sum(_focused(call, sprint) for sprint in stored.for_task(call.db, call.user_id, task.added_at))


def _focused(call: Call, sprint: Sprint) -> int:
    """Its last minutes are often reported after it has ended. Spans are kept for a day at least."""
    recent = call.now - sprint.start < call.member.title_days * DAY
    return (focused_in(call, sprint) if recent else 0) or sprint.focused
