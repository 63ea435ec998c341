"""What a sprint held: by the trackers, or else by the member's own rating."""

from collections.abc import Iterable
from dataclasses import replace

from bot.core.context import Context
from bot.core.messages import Field, Message
from bot.focus import days, intake
from bot.focus.days import judge_for
from bot.sprints import messages
from bot.tasks import task_list
from domain.focus.categories import Category, Verdict
from domain.focus.days import Day
from domain.focus.intervals import Use, largest_first, timeline
from domain.focus.spans import FILLED_GAP, Content, Span, SpanKind
from domain.ranges import cut
from domain.refusal import Refusal
from domain.sprints import Rating, Sprint, SprintState
from domain.tasks import Task
from domain.time import DAY
from storage import sprints, tasks
from storage.focus import spans

# The categories of a rated sprint's equal parts.
_LOGGED_AS = {
    Rating.FOCUSED: (Category.PRODUCTIVE,),
    Rating.MIXED: (Category.PRODUCTIVE, Category.NEUTRAL),
    Rating.DISTRACTED: (Category.DISTRACTING,),
}


def uses_in(ctx: Context, sprint: Sprint) -> list[Use]:
    return largest_first(
        Use(seen.label, seen.category, seen.known, end - start)
        for start, end, seen in _parts(ctx, sprint)
        if seen
    )


def _parts(ctx: Context, sprint: Sprint) -> list[tuple[int, int, Verdict | None]]:
    reported = spans.touching(ctx.db, ctx.user_id, sprint.start - FILLED_GAP, sprint.end + FILLED_GAP)
    return list(cut(sprint.start, sprint.end, timeline(reported, judge_for(ctx))))


def productive(uses: Iterable[Use]) -> int:
    return sum(use.time for use in uses if use.category is Category.PRODUCTIVE)


def focused_in(ctx: Context, sprint: Sprint) -> int:
    return productive(uses_in(ctx, sprint))


def show_result(ctx: Context, start: int) -> Message:
    sprint = sprints.get(ctx.db, ctx.member.id, start)
    if sprint is None:
        raise Refusal("I no longer have that sprint.")
    uses, task = uses_in(ctx, sprint), task_of(ctx, sprint)
    return messages.ended(
        replace(sprint, focused=productive(uses)), uses, task, ctx.member, ctx.now, unasked=False
    )


def rate(ctx: Context, start: int, rating: Rating) -> Message:
    """What no tracker saw is logged as time entered by hand, so it is scored and counts towards the goal."""
    sprint = sprints.get(ctx.db, ctx.member.id, start)
    if sprint is None or sprint.state is not SprintState.FINISHED or sprint.rating or not rating:
        raise Refusal("That sprint needs no rating any more.")
    if sprint.is_tracked(uses_in(ctx, sprint)):
        return show_result(ctx, start)  # a tracker has caught up since they were asked
    if days.day_at(ctx, start).titles_gone:
        raise Refusal("That day's activity has expired, so it can't be scored again.")
    unseen = [(begin, end) for begin, end, seen in _parts(ctx, sprint) if not seen]
    intake.store(ctx, [span for begin, end in unseen for span in _entries(begin, end, rating)])
    rated = replace(sprint, rating=rating, focused=focused_in(ctx, sprint))
    sprints.save(ctx.db, ctx.user_id, rated)
    return messages.rated(
        rated, sum(end - begin for begin, end in unseen), task_of(ctx, rated), ctx.member, ctx.now
    )


def _entries(start: int, end: int, rating: Rating) -> list[Span]:
    parts = _LOGGED_AS[rating]
    edges = [start + (end - start) * n // len(parts) for n in range(len(parts) + 1)]
    contents = [Content(SpanKind.MANUAL, label="Sprint", category=category.value) for category in parts]
    return [span for span in map(Span, edges, edges[1:], contents) if span.end > span.start]


def fields_for(ctx: Context, day: Day, *, asked: bool = False) -> tuple[Field, ...]:
    """Unasked, a member whose messages go to a shared channel gets the counts alone."""
    bounds = (ctx.db, ctx.user_id, day.start, day.end)
    finished = [(task, _focused_on(ctx, task)) for task in tasks.finished_between(*bounds)]
    done = [
        _focused(ctx, sprint)
        for sprint in sprints.begun_between(*bounds)
        if sprint.state is SprintState.FINISHED
    ]
    return task_list.day_fields(finished, len(done), sum(done), named=asked or ctx.member.channel_id is None)


def _focused_on(ctx: Context, task: Task) -> int:
    return sum(_focused(ctx, sprint) for sprint in sprints.for_task(ctx.db, ctx.user_id, task.added_at))


def _focused(ctx: Context, sprint: Sprint) -> int:
    """Its last minutes are often reported after it has ended. Spans are kept for a day at least."""
    recent = ctx.now - sprint.start < ctx.member.title_days * DAY
    return (focused_in(ctx, sprint) if recent else 0) or sprint.focused


def task_of(ctx: Context, sprint: Sprint) -> Task | None:
    return tasks.get(ctx.db, ctx.user_id, sprint.task) if sprint.task else None
