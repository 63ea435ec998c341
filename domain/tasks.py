from dataclasses import dataclass

MAX_OPEN = 20  # four rows of tick buttons
MAX_FINISHED_KEPT = 2_000
MAX_TEXT = 100


@dataclass(frozen=True)
class Task:
    added_at: int  # also its key
    text: str
    done_at: int | None = None
