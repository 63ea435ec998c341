"""Starts, extends and ends a sprint. It is offered at the learned length, and moves the mood."""

from dataclasses import dataclass, replace

from bot.core import hooks
from bot.core.context import Context
from bot.core.messages import Message
from bot.focus import corrections
from bot.habits import devices, preferences
from bot.habits import messages as habit_messages
from bot.habits.preferences import why
from bot.members.membership import speak
from bot.mood.feelings import Feelings
from bot.rooms import studying
from bot.sprints import messages, results
from bot.tasks import task_list
from domain import sprints
from domain.members import Speech
from domain.mood import MoodEvent
from domain.refusal import Refusal
from domain.sprints import MAX_MINUTES, SHORTEST_THAT_COUNTS, Sprint, SprintState
from domain.time import MINUTE
from storage import jobs, tasks
from storage import sprints as stored_sprints
from storage.habits import preferences as stored_preferences
from storage.jobs import Job

END_SPRINT, END_BREAK = "end_sprint", "end_break"
OVER = "That sprint is over. `/focus sprint` starts another."


# -- Starting, extending and ending a sprint.


def running(ctx: Context) -> Sprint | None:
    return stored_sprints.running(ctx.db, ctx.member.id)


def still_running(ctx: Context, start: int) -> Sprint:
    sprint = running(ctx)
    if sprint is None or sprint.start != start:
        raise Refusal(OVER)
    return sprint


def begin(ctx: Context, sprint: Sprint) -> Sprint:
    """It ends the last one's break."""
    before = stored_sprints.last_begun_by(ctx.db, ctx.user_id, ctx.now)
    if before and before.break_until > ctx.now:
        stored_sprints.save(ctx.db, ctx.user_id, replace(before, break_until=max(before.end, ctx.now)))
    while stored_sprints.get(ctx.db, ctx.user_id, sprint.start):  # its start is its key
        sprint = replace(sprint, start=sprint.start + 1)
    jobs.cancel(ctx.db, Job(END_BREAK, ctx.user_id, 0))
    _save_with_timer(ctx, sprint)
    stored_sprints.keep_newest(ctx.db, ctx.user_id)
    return sprint


def add_time(ctx: Context, start: int, by: int) -> Sprint:
    sprint = still_running(ctx, start)
    if sprint.length + by > MAX_MINUTES * MINUTE:
        raise Refusal(
            f"A sprint lasts {MAX_MINUTES // 60} hours at most. Finish this one, and start another."
        )
    if by < 0 and sprint.end + by <= ctx.now:
        raise Refusal("The sprint has run for longer than that already.")
    longer = replace(sprint, end=sprint.end + by, break_until=sprint.break_until + by)
    _save_with_timer(ctx, longer)
    return longer


def remove(ctx: Context, start: int) -> None:
    stored_sprints.remove(ctx.db, ctx.user_id, still_running(ctx, start).start)
    jobs.cancel(ctx.db, Job(END_SPRINT, ctx.user_id, 0))


def take_up_again(ctx: Context, sprint: Sprint) -> None:
    """For one that was ended early."""
    latest = stored_sprints.last_begun_by(ctx.db, ctx.user_id, max(ctx.now, sprint.start))
    if sprint.end <= ctx.now or latest is None or latest.start != sprint.start:
        raise Refusal(OVER)
    jobs.cancel(ctx.db, Job(END_BREAK, ctx.user_id, 0))
    _save_with_timer(ctx, sprint)


def cut_short(ctx: Context, sprint: Sprint) -> Sprint:
    end = max(sprint.start, min(sprint.end, ctx.now))
    earned = sprint.rest if end - sprint.start >= min(SHORTEST_THAT_COUNTS, sprint.length) else 0
    return replace(sprint, end=end, break_until=end + earned)


def close(ctx: Context, sprint: Sprint) -> None:
    stored_sprints.save(ctx.db, ctx.user_id, sprint)
    jobs.cancel(ctx.db, Job(END_SPRINT, ctx.user_id, 0))
    if sprint.break_until > ctx.now:
        jobs.schedule(ctx.db, Job(END_BREAK, ctx.user_id, sprint.break_until))


def _save_with_timer(ctx: Context, sprint: Sprint) -> None:
    stored_sprints.save(ctx.db, ctx.user_id, sprint)
    timer = Job(END_SPRINT, ctx.user_id, sprint.end)
    jobs.cancel(ctx.db, timer)  # scheduling alone never puts a job off
    jobs.schedule(ctx.db, timer)


# -- A sprint is offered at the learned length, judged by the real activity, and moves the mood.


@dataclass(frozen=True)
class SprintPlan:
    minutes: int | None = None
    break_minutes: int | None = None
    goal: str = ""
    task: str = ""


def start(ctx: Context, plan: SprintPlan) -> Message:
    if sprint := running(ctx):
        return messages.running(
            sprint, ctx.member, ctx.now, ["-# This one is still running, so I started no other."]
        )
    sprint, notes = planned(ctx, plan)
    if corrections.end_pause(ctx):
        notes.insert(0, "Your pause is over, so that this counts.")
    if concern := devices.concern(ctx, sprint.end):
        notes.insert(0, habit_messages.battery(concern, "this sprint"))
        devices.note_warned(ctx, concern)
    return messages.running(begin(ctx, sprint), ctx.member, ctx.now, notes)


def start_for_task(ctx: Context, added_at: int | None) -> Message:
    task = tasks.get(ctx.db, ctx.member.id, added_at) if added_at else None
    return start(ctx, SprintPlan(task=task.text if task and not task.done_at else ""))


def check_lengths(plan: SprintPlan) -> None:
    if plan.minutes is not None and not 1 <= plan.minutes <= sprints.MAX_MINUTES:
        raise Refusal(f"A sprint lasts from a minute to {sprints.MAX_MINUTES // 60} hours.")
    if plan.break_minutes is not None and plan.break_minutes > sprints.MAX_BREAK_MINUTES:
        raise Refusal("A sprint's break lasts an hour at most. `/focus pause` is for longer ones.")


def planned(ctx: Context, plan: SprintPlan) -> tuple[Sprint, list[str]]:
    """Before it begins, because what is learned belongs to the circumstances in which they chose."""
    check_lengths(plan)
    task = task_list.named(ctx, plan.task) if plan.task else None
    length = preferences.length_for(
        ctx, "sprint_length", plan.minutes, sprints.DEFAULT_MINUTES, sprints.MAX_MINUTES
    )
    rest = preferences.length_for(
        ctx, "break_length", plan.break_minutes, sprints.DEFAULT_BREAK_MINUTES, sprints.MAX_BREAK_MINUTES
    )
    end, goal = ctx.now + length.minutes * MINUTE, plan.goal or (task.text if task else "")
    sprint = Sprint(
        ctx.now, end, end + rest.minutes * MINUTE, goal=goal, task=task.added_at if task else None
    )
    return sprint, list(filter(None, [length.note, rest.note]))


def show_running(ctx: Context) -> Message:
    if sprint := running(ctx):
        return messages.running(sprint, ctx.member, ctx.now)
    raise Refusal("You have no sprint running. Press Join, or use `/focus sprint`.")


def extend(ctx: Context, start: int, by: int = sprints.EXTENSION) -> Message:
    """The longer length counts as what they chose for this sprint. A shared one's was not their choice."""
    before, sprint = still_running(ctx, start), add_time(ctx, start, by)
    lengths = before.length // MINUTE, sprint.length // MINUTE
    news = None if sprint.party else preferences.revise_choice(ctx, "sprint_length", start, *lengths)
    notes = [preferences.will_offer("sprint_length", lengths[1], why(news))] if news else []
    return messages.running(sprint, ctx.member, ctx.now, notes)


def take_back(ctx: Context, start: int) -> Message:
    """Unlike a drop, it leaves no trace and does not move the mood."""
    remove(ctx, start)
    for control in ("sprint_length", "break_length"):
        stored_preferences.remove_choice_at(ctx.db, ctx.user_id, control, start)
    return Message("The sprint is off.")


def finish(ctx: Context, start: int) -> Message:
    return _finished(ctx, cut_short(ctx, still_running(ctx, start)))


def drop(ctx: Context, start: int) -> Message:
    sprint = cut_short(ctx, still_running(ctx, start))
    focused = results.focused_in(ctx, sprint)
    close(ctx, replace(sprint, state=SprintState.DROPPED, break_until=sprint.end, focused=focused))
    _feel(ctx, MoodEvent.USER_REFUSAL)
    return messages.DROPPED


@hooks.job(END_SPRINT)
def time_is_up(ctx: Context, _: Job) -> None:
    if sprint := running(ctx):
        result = _finished(ctx, sprint)
        # Others can read a channel, so there the goal and the result wait behind a button.
        said = messages.ended_in_public(sprint, ctx.member, ctx.now) if ctx.member.channel_id else result
        speak(ctx, Speech.ASKED_FOR, said, sprint.end)


@hooks.job(END_BREAK)
def break_is_over(ctx: Context, job: Job) -> None:
    """Of no use when it is late."""
    sprint = stored_sprints.last_begun_by(ctx.db, ctx.user_id, ctx.now)
    if sprint and ctx.now - job.due_at <= messages.LATE_AFTER:
        speak(
            ctx,
            Speech.ASKED_FOR,
            messages.break_is_over(results.task_of(ctx, sprint), ctx.member),
            job.due_at,
        )


def _finished(ctx: Context, sprint: Sprint) -> Message:
    studying.count_until_now(ctx)
    uses = results.uses_in(ctx, sprint)
    done = replace(sprint, state=SprintState.FINISHED, focused=results.productive(uses))
    close(ctx, done)
    if done.length >= sprints.SHORTEST_THAT_COUNTS:
        _feel(ctx, MoodEvent.SUCCESSFUL_HELP)
    return messages.ended(done, uses, results.task_of(ctx, done), ctx.member, ctx.now)


def _feel(ctx: Context, event: MoodEvent) -> None:
    feelings = Feelings(ctx)
    feelings.feel(event)
    feelings.save()


# -- A sprint that others join. Each has their own, with the same end.


def check_free(ctx: Context, plan: SprintPlan) -> None:
    """Asked first, so that a refusal is not shown to the channel."""
    if running(ctx):
        raise Refusal(
            "You have a sprint running. Finish or drop it first; `/focus sprint` shows its buttons."
        )
    check_lengths(plan)
    if plan.task:
        task_list.named(ctx, plan.task)


def host(ctx: Context, plan: SprintPlan) -> Message:
    check_free(ctx, plan)
    sprint, _ = planned(ctx, plan)
    # Only a goal that was typed here is shown, and never a task.
    party = f"{ctx.user_id}-{sprint.end}-{sprint.rest // MINUTE}"
    _begin(ctx, replace(sprint, party=party, goal=plan.goal))
    return _invitation(ctx, party, plan.goal, sprint.end)


def join(ctx: Context, party: str) -> Message:
    own, goal = running(ctx), stored_sprints.goal_of(ctx.db, party)
    if goal is None:
        raise Refusal(OVER)
    _, end, rest = map(int, party.split("-"))
    if end - ctx.now < MINUTE:
        raise Refusal(OVER)
    if own is None or own.party != party:
        check_free(ctx, SprintPlan())
        _begin(ctx, Sprint(ctx.now, end, end + rest * MINUTE, goal=goal, party=party))
    return _invitation(ctx, party, goal, end)


def _begin(ctx: Context, sprint: Sprint) -> None:
    corrections.end_pause(ctx)
    begin(ctx, sprint)


def _invitation(ctx: Context, party: str, goal: str, end: int) -> Message:
    return messages.shared(goal, end, party, stored_sprints.in_party(ctx.db, party))
