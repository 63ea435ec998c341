"""A task, and the limits of a member's task list."""

from dataclasses import dataclass

MAX_OPEN = 20  # four rows of tick buttons
MAX_FINISHED_KEPT = 2_000
MAX_TEXT = 100


@dataclass(frozen=True)
class Task:
    added_at: int  # unique among a member's tasks, so it also serves as the id
    text: str
    done_at: int | None = None
