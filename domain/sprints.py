"""A timed stretch of work, with a break after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from domain.focus.categories import Category
from domain.focus.intervals import Use
from domain.time import MINUTE

DEFAULT_MINUTES, DEFAULT_BREAK_MINUTES = 25, 5
MAX_MINUTES, MAX_BREAK_MINUTES = 240, 60
EXTENSION = 10 * MINUTE
# A shorter one earns nothing, or starting and finishing would be a way to move the mood.
SHORTEST_THAT_COUNTS = 5 * MINUTE
MAX_KEPT = 20_000


class SprintState(StrEnum):
    RUNNING = auto()
    FINISHED = auto()
    DROPPED = auto()


class Rating(StrEnum):
    NONE = ""
    FOCUSED = auto()
    MIXED = auto()
    DISTRACTED = auto()


@dataclass(frozen=True)
class Sprint:
    start: int
    end: int
    break_until: int
    state: SprintState = SprintState.RUNNING
    goal: str = ""
    task: int | None = None  # when that task was added
    focused: int = 0
    rating: Rating = Rating.NONE
    party: str = ""

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def rest(self) -> int:
        return self.break_until - self.end

    def is_tracked(self, uses: Sequence[Use]) -> bool:
        """With less to go by, the member is asked. A phone sees the distractions, and not the book."""
        active = sum(use.time for use in uses)
        distracted = sum(use.time for use in uses if use.category is Category.DISTRACTING)
        return active > 0 and ((active - distracted) * 3 >= self.length or active * 3 >= 2 * self.length)
