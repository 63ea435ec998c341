"""A sprint while it runs, and when it has ended."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import GREEN, Button, Message, Style
from domain.categories.model import Category
from domain.focus.intervals import Use
from domain.members import Member
from domain.nudges.sprints import EXTENSION, Rating, Sprint
from domain.nudges.tasks import Task
from domain.time import MINUTE, SECOND

LATE_AFTER = 2 * MINUTE
NAMES_SHOWN = 40
DROPPED = Message("Sprint dropped. What you did in it still counts.")
_RATINGS = {Rating.FOCUSED: "😄 Focused", Rating.MIXED: "😐 So-so", Rating.DISTRACTED: "😵 Distracted"}


def _title(sprint: Sprint) -> str:
    return f": {words.plain(sprint.goal)}" if sprint.goal else ""


def _countdown(at: int) -> str:
    """Discord keeps this up to date by itself."""
    return f"<t:{at // SECOND}:R>"


def running(sprint: Sprint, member: Member, now: int, notes: Sequence[str] = ()) -> Message:
    which = f"{member.id}:{sprint.start}"
    rest = f", then a break of {words.duration(sprint.rest)}" if sprint.rest else ""
    return Message(
        "\n".join(
            [
                f"⏱️ **Sprint of {words.duration(sprint.length)}**{_title(sprint)}",
                f"It ends {_countdown(sprint.end)}, at {words.moment(sprint.end, member.zone, now)}{rest}.",
                *notes,
            ]
        ),
        rows=(
            (
                Button(f"Extend by {words.duration(EXTENSION)}", f"sprint.extend:{which}"),
                Button("Finish", f"sprint.finish:{which}", Style.GOOD),
                Button("Drop", f"sprint.drop:{which}", Style.DANGER),
            ),
        ),
    )


def shared(goal: str, end: int, party: str, joined: Sequence[int]) -> Message:
    names = " ".join(f"<@{member_id}>" for member_id in joined[:NAMES_SHOWN])
    more = f" and {len(joined) - NAMES_SHOWN:,} more" if len(joined) > NAMES_SHOWN else ""
    return Message(
        f"⏱️ **Shared sprint**{f': {words.plain(goal)}' if goal else ''}\n"
        f"It ends {_countdown(end)}, at <t:{end // SECOND}:t>.\nSprinting: {names}{more}\n"
        "-# Each of you gets your own result, which nobody else sees.",
        rows=((Button("Join", f"sprint.join:{party}", Style.PRIMARY), Button("My sprint", "sprint.mine")),),
    )


def ended(
    sprint: Sprint, uses: Sequence[Use], task: Task | None, member: Member, now: int, *, unasked: bool = True
) -> Message:
    """It names apps and sites, never titles."""
    lines = [f"🏁 **Sprint of {words.duration(sprint.length)} done**{_title(sprint)}"]
    lines += _lateness(sprint, member, now) if unasked else []
    rows, active = [], sum(use.time for use in uses)
    if active and sprint.is_tracked(active):
        lines.append(_result(sprint, uses, active))
    elif sprint.length >= MINUTE:
        lines.append("No tracker saw much of it. How did it go?")
        rows.append(
            tuple(Button(text, f"sprint.rate:{member.id}:{sprint.start}:{r}") for r, text in _RATINGS.items())
        )
    if sprint.break_until > now:
        lines.append(f"☕ Your break ends {_countdown(sprint.break_until)}. Until then the meter can't fall.")
    return Message("\n".join(lines), colour=GREEN, rows=(*rows, _what_next(task, member)))


def ended_in_public(sprint: Sprint, member: Member, now: int) -> Message:
    button = Button("See my result", f"sprint.result:{member.id}:{sprint.start}", Style.PRIMARY)
    return Message(
        "\n".join(["🏁 **Your sprint is done.**", *_lateness(sprint, member, now)]), rows=((button,),)
    )


def _lateness(sprint: Sprint, member: Member, now: int) -> list[str]:
    late = now - sprint.end > LATE_AFTER
    return [
        f"I'm late: it ended at {words.moment(sprint.end, member.zone, now)}, while I was offline."
    ] * late


def rated(sprint: Sprint, task: Task | None, member: Member) -> Message:
    counts_as = {Rating.FOCUSED: "focused", Rating.MIXED: "half focused", Rating.DISTRACTED: "distracted"}
    return Message(
        f"🏁 **Sprint done**{_title(sprint)}\nLogged {words.duration(sprint.length)} as "
        f"{counts_as[sprint.rating]}.",
        rows=(_what_next(task, member),),
    )


def break_is_over(task: Task | None, member: Member) -> Message:
    return Message("🔔 Your break is over.", rows=(_what_next(task, member),))


def _what_next(task: Task | None, member: Member) -> tuple[Button, ...]:
    if task is None or task.done_at:
        return (Button("Another sprint", "sprint.start:", Style.PRIMARY),)
    return (
        Button("Another sprint on it", f"sprint.start:{task.added_at}", Style.PRIMARY),
        Button("The task is done", f"task.finish:{member.id}:{task.added_at}", Style.GOOD),
    )


def _result(sprint: Sprint, uses: Sequence[Use], active: int) -> str:
    def names(category: Category) -> str:
        labels = [words.plain(use.label) for use in uses if use.category is category][:2]
        return f" ({', '.join(labels)})" if labels else ""

    result = f"**{words.duration(sprint.focused)} focused**{names(Category.PRODUCTIVE)}: "
    result += f"{sprint.focused / active:.0%} of the {words.duration(active)} that I saw."
    distracted = sum(use.time for use in uses if use.category is Category.DISTRACTING)
    return result + (
        f" {words.duration(distracted)} went elsewhere{names(Category.DISTRACTING)}." * (distracted >= MINUTE)
    )
