"""A member's memories in order, cut into sittings: runs of them that were said together."""

from bisect import bisect_left
from collections.abc import Sequence

from domain.time import HOUR

PAUSE = 3 * HOUR
LONGEST_SITTING = 40  # a longer talk has moved on to other things


class Timeline:
    def __init__(self, moments: Sequence[tuple[int, int]]) -> None:
        """Each moment is a memory's time and id."""
        self.times = [at for at, _ in moments]
        self.ids = [memory_id for _, memory_id in moments]
        self.place = {memory_id: place for place, memory_id in enumerate(self.ids)}
        self.starts: list[int] = []  # of each sitting, its first place
        self.sitting: list[int] = []  # by place
        for place, at in enumerate(self.times):
            if not place or at - self.times[place - 1] > PAUSE or place - self.starts[-1] == LONGEST_SITTING:
                self.starts.append(place)
            self.sitting.append(len(self.starts) - 1)

    def __len__(self) -> int:
        return len(self.ids)

    def beside(self, memory_id: int, step: int) -> int | None:
        """The memory so many steps on or back, unless a pause comes between."""
        place = self.place[memory_id]
        other = place + step
        near = 0 <= other < len(self.ids) and abs(self.times[other] - self.times[place]) <= PAUSE
        return self.ids[other] if near else None

    def sitting_of(self, memory_id: int) -> int:
        return self.sitting[self.place[memory_id]]

    def turn_of(self, memory_id: int) -> int:
        """How many came before it in its sitting."""
        return self.place[memory_id] - self.starts[self.sitting_of(memory_id)]

    def of_sitting(self, sitting: int) -> list[int]:
        end = self.starts[sitting + 1] if sitting + 1 < len(self.starts) else None
        return self.ids[self.starts[sitting] : end]

    def between(self, start: int, end: int) -> list[int]:
        return self.ids[bisect_left(self.times, start) : bisect_left(self.times, end)]
