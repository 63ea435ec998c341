"""The list of tasks, and what a day's summary says of it."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Field, Message, Style
from domain.nudges.tasks import MOST_OPEN, Task
from domain.text import shortened

FINISHED_SHOWN = 5
_A_ROW = 5


def listing(
    member_id: int, still_open: Sequence[Task], finished: Sequence[Task], note: str, undo: Task | None
) -> Message:
    still_open = still_open[:MOST_OPEN]  # an import can bring more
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
