"""The task list's use cases, and the wording of their replies.

Each runs in one transaction and returns the reply, which is saved with the change. A `Refusal` rolls the
change back, and its text becomes the reply.
"""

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

MAX_FINISHED_SHOWN = 5
BUTTONS_PER_ROW = 5

_LIST_FULL = f"You have {MAX_OPEN} open tasks, which is the limit. Tick one off, or `/task remove` it."


def add(ctx: Context, text: str) -> Message:
    """Adds a task to the end of the list, unless the same one is open already."""
    open_tasks = tasks.still_open(ctx.db, ctx.member.id)
    if not text:
        raise Refusal("A task needs some text.")
    if len(text) > MAX_TEXT:
        raise Refusal(
            f'A task can have {MAX_TEXT} characters, and this has {len(text):,}: "{shortened(text, 600)}"'
        )
    if any(task.text.casefold() == text.casefold() for task in open_tasks):
        return show_list(ctx, "That is on your list already.")
    if len(open_tasks) >= MAX_OPEN:
        raise Refusal(f'{_LIST_FULL} I did not add "{text}".')
    tasks.add(ctx.db, ctx.user_id, text, ctx.now)
    return show_list(ctx, f"Added as number {len(open_tasks) + 1}.")


def finish(ctx: Context, typed: str) -> Message:
    """Ticks off the task that the member typed."""
    return tick(ctx, find_open(ctx, typed).added_at)


def tick(ctx: Context, added_at: int) -> Message:
    """Ticks off the task with this id. A button may be old, so one that is gone is no error."""
    task = tasks.get(ctx.db, ctx.member.id, added_at)
    archive.ensure_summary(ctx)  # so that a day with nothing but tasks gets its summary too
    if task is None or task.done_at:
        return show_list(ctx, "That one was off your list already.")
    tasks.save(ctx.db, ctx.user_id, replace(task, done_at=ctx.now))
    return show_list(ctx, f"✅ {words.escape(task.text)}", undo=task)


def untick(ctx: Context, added_at: int) -> Message:
    """Reopens a finished task, for the Undo button."""
    if (task := tasks.get(ctx.db, ctx.member.id, added_at)) and task.done_at:
        if len(tasks.still_open(ctx.db, ctx.user_id)) >= MAX_OPEN:
            raise Refusal(_LIST_FULL)
        tasks.save(ctx.db, ctx.user_id, replace(task, done_at=None))
    return show_list(ctx)


def remove(ctx: Context, typed: str) -> Message:
    """Deletes the task that the member typed, without counting it as finished."""
    task = find_open(ctx, typed)
    tasks.remove(ctx.db, ctx.user_id, task.added_at)
    return show_list(ctx, f"Removed “{words.escape(task.text)}”.")


def find_open(ctx: Context, typed: str) -> Task:
    """Finds an open task by its text, its number in the list, or a part of its text."""
    open_tasks, wanted = tasks.still_open(ctx.db, ctx.member.id), typed.casefold()
    found = (
        [task for task in open_tasks if task.text.casefold() == wanted]
        or [task for number, task in enumerate(open_tasks, 1) if str(number) == wanted.lstrip("#")]
        or [task for task in open_tasks if wanted in task.text.casefold()]
    )
    if len(found) != 1:
        how_many = "Several open tasks fit" if found else "No open task fits"
        raise Refusal(f'{how_many} "{shortened(typed, 100)}". `/task list` shows their numbers.')
    return found[0]


def open_texts(ctx: Context) -> list[str]:
    """Returns the texts of the open tasks, in the list's order."""
    return [task.text for task in tasks.still_open(ctx.db, ctx.user_id)]


def show_list(ctx: Context, note: str = "", undo: Task | None = None) -> Message:
    """Shows the open tasks and today's finished ones below `note`. `undo` is a task just ticked off."""
    member = ctx.member
    open_tasks = tasks.still_open(ctx.db, member.id)[:MAX_OPEN]  # an import can bring more
    day_start = natural_start(member, natural_date(member, ctx.now))
    finished = tasks.finished_between(ctx.db, member.id, day_start, ctx.now + 1)

    lines = [f"`{n}` {shortened(words.escape(task.text), 190)}" for n, task in enumerate(open_tasks, 1)]
    finished_lines = "\n".join(map(_finished_line, finished[-MAX_FINISHED_SHOWN:]))
    return Message(
        note,
        title="Your tasks",
        body="\n".join(lines) or "Nothing is open. `/task add` starts a list.",
        fields=(Field(f"Finished today: {len(finished)}", finished_lines),) if finished else (),
        rows=_buttons(member.id, open_tasks, undo),
    )


def _buttons(member_id: int, open_tasks: Sequence[Task], undo: Task | None) -> tuple[tuple[Button, ...], ...]:
    ticks = [Button(f"✓ {n}", f"task.tick:{member_id}:{t.added_at}") for n, t in enumerate(open_tasks, 1)]
    rows = [ticks[first : first + BUTTONS_PER_ROW] for first in range(0, len(ticks), BUTTONS_PER_ROW)]
    last_row = []
    if open_tasks:
        first_task = open_tasks[0].added_at
        last_row.append(Button("Sprint on the first", f"sprint.start:{first_task}", Style.PRIMARY))
    if undo:
        last_row.append(Button("Undo", f"task.untick:{member_id}:{undo.added_at}"))
    return tuple(tuple(row) for row in (*rows, last_row) if row)


def summary_fields(
    finished: Sequence[tuple[Task, int]], sprints: int, sprinted: int, *, named: bool
) -> tuple[Field, ...]:
    """Words a day's finished tasks and sprints for its summary.

    Each task comes with the focused time of its sprints. Unless `named`, tasks are only counted, since the
    summary may be posted in a channel.
    """
    fields = []
    if finished:
        lines = [
            _finished_line(task) + (f" · {words.duration(focused)} focused" if focused else "")
            for task, focused in finished[:MAX_FINISHED_SHOWN]
        ]
        if len(finished) > MAX_FINISHED_SHOWN:
            lines.append(f"and {len(finished) - MAX_FINISHED_SHOWN} more")
        fields.append(Field("Finished", "\n".join(lines) if named else words.counted(len(finished), "task")))
    if sprints:
        fields.append(Field("Sprints", f"{sprints} finished, with {words.duration(sprinted)} focused"))
    return tuple(fields)


def _finished_line(task: Task) -> str:
    return f"✅ {words.escape(shortened(task.text, 70))}"
