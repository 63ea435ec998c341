"""A member's short list of things to do."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import words
from bot.core.context import Context
from bot.core.messages import Button, Field, Message, Style
from bot.focus import archive
from domain.focus.days import natural_date, natural_start
from domain.refusal import Refusal
from domain.tasks import MAX_OPEN, MAX_TEXT, Task
from domain.text import shortened
from storage import tasks

_FULL = f"You have {MAX_OPEN} open tasks, which is the limit. Tick one off, or `/task remove` it."


FINISHED_SHOWN = 5
_A_ROW = 5


# -- A short list of things to do.


def show_list(ctx: Context, note: str = "", undo: Task | None = None) -> Message:
    member = ctx.member
    today = natural_start(member, natural_date(member, ctx.now))
    finished = tasks.finished_between(ctx.db, member.id, today, ctx.now + 1)
    return listing(member.id, tasks.still_open(ctx.db, member.id), finished, note, undo)


def add(ctx: Context, text: str) -> Message:
    still_open = tasks.still_open(ctx.db, ctx.member.id)
    if not text:
        raise Refusal("A task needs some text.")
    if len(text) > MAX_TEXT:
        raise Refusal(
            f'A task can have {MAX_TEXT} characters, and this has {len(text):,}: "{shortened(text, 600)}"'
        )
    if any(task.text.casefold() == text.casefold() for task in still_open):
        return show_list(ctx, "That is on your list already.")
    if len(still_open) >= MAX_OPEN:
        raise Refusal(f'{_FULL} I did not add "{text}".')
    tasks.save(ctx.db, ctx.user_id, Task(tasks.free_instant(ctx.db, ctx.user_id, ctx.now), text))
    return show_list(ctx, f"Added as number {len(still_open) + 1}.")


def named(ctx: Context, typed: str) -> Task:
    """By its text, its number in the list, or a part of its text."""
    still_open, wanted = tasks.still_open(ctx.db, ctx.member.id), typed.casefold()
    found = (
        [task for task in still_open if task.text.casefold() == wanted]
        or [task for number, task in enumerate(still_open, 1) if str(number) == wanted.lstrip("#")]
        or [task for task in still_open if wanted in task.text.casefold()]
    )
    if len(found) != 1:
        how_many = "Several open tasks fit" if found else "No open task fits"
        raise Refusal(f'{how_many} "{shortened(typed, 100)}". `/task list` shows their numbers.')
    return found[0]


def tick(ctx: Context, added_at: int) -> Message:
    task = tasks.get(ctx.db, ctx.member.id, added_at)
    if task is None or task.done_at:
        return show_list(ctx, "That one was off your list already.")
    tasks.save(ctx.db, ctx.user_id, replace(task, done_at=ctx.now))
    return show_list(ctx, f"✅ {words.plain(task.text)}", undo=task)


def untick(ctx: Context, added_at: int) -> Message:
    if (task := tasks.get(ctx.db, ctx.member.id, added_at)) and task.done_at:
        if len(tasks.still_open(ctx.db, ctx.user_id)) >= MAX_OPEN:
            raise Refusal(_FULL)
        tasks.save(ctx.db, ctx.user_id, replace(task, done_at=None))
    return show_list(ctx)


def remove(ctx: Context, typed: str) -> Message:
    task = named(ctx, typed)
    tasks.remove(ctx.db, ctx.user_id, task.added_at)
    return show_list(ctx, f"Removed “{words.plain(task.text)}”.")


def texts(ctx: Context) -> list[str]:
    return [task.text for task in tasks.still_open(ctx.db, ctx.user_id)]


def tick_task(ctx: Context, added_at: int) -> Message:
    listed = tick(ctx, added_at)
    archive.owe_summary(ctx)
    return listed


def finish_task(ctx: Context, typed: str) -> Message:
    return tick_task(ctx, named(ctx, typed).added_at)


# -- The list of tasks, and what a day's summary says of it.


def listing(
    member_id: int, still_open: Sequence[Task], finished: Sequence[Task], note: str, undo: Task | None
) -> Message:
    still_open = still_open[:MAX_OPEN]  # an import can bring more
    lines = [
        f"`{number}` {shortened(words.plain(task.text), 190)}" for number, task in enumerate(still_open, 1)
    ]
    ticks = [
        Button(f"✓ {n}", f"task.tick:{member_id}:{task.added_at}") for n, task in enumerate(still_open, 1)
    ]
    rows = [tuple(ticks[first : first + _A_ROW]) for first in range(0, len(ticks), _A_ROW)]
    last = (
        [Button("Sprint on the first", f"sprint.start:{still_open[0].added_at}", Style.PRIMARY)]
        if still_open
        else []
    )
    last += [Button("Undo", f"task.untick:{member_id}:{undo.added_at}")] if undo else []
    done = "\n".join(f"✅ {_brief(task)}" for task in finished[-FINISHED_SHOWN:])
    return Message(
        note,
        title="Your tasks",
        body="\n".join(lines) or "Nothing is open. `/task add` starts a list.",
        fields=(Field(f"Finished today: {len(finished)}", done),) if finished else (),
        rows=tuple(filter(None, [*rows, tuple(last)])),
    )


def day_fields(
    finished: Sequence[tuple[Task, int]], sprints: int, sprinted: int, *, named: bool
) -> tuple[Field, ...]:
    """Each task comes with the focused time of its sprints."""
    fields = []
    if finished:
        lines = [
            f"✅ {_brief(task)}" + (f" · {words.duration(focused)} focused" if focused else "")
            for task, focused in finished[:FINISHED_SHOWN]
        ]
        if len(finished) > FINISHED_SHOWN:
            lines.append(f"and {len(finished) - FINISHED_SHOWN} more")
        fields.append(Field("Finished", "\n".join(lines) if named else words.counted(len(finished), "task")))
    if sprints:
        fields.append(Field("Sprints", f"{sprints} finished, with {words.duration(sprinted)} focused"))
    return tuple(fields)


def _brief(task: Task) -> str:
    return words.plain(shortened(task.text, 70))
