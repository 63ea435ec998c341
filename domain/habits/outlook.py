"""The predictions. Each is None, or empty, where the points do not bear it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from domain.habits.points import Point
from domain.habits.rhythm import ENOUGH_DAYS, Rhythm, Slot, rhythm_of
from domain.habits.routines import Routine, is_weekend, usual_unplugs, usual_workloads
from domain.habits.stretches import Stretch, stretches
from domain.time import DAY, HOUR, MINUTE, local, quarter_of

FITTED_TO = 2_000  # the newest points: about two months, which keeps a fit short
FOCUSED = 7.5


class Profile(NamedTuple):
    rhythm: Rhythm
    workloads: tuple[Routine, ...]
    unplugs: tuple[Routine, ...]


def profile_of(points: Sequence[Point]) -> Profile:
    """The points are in order of time."""
    return Profile(rhythm_of(points), usual_workloads(points), usual_unplugs(points))


@dataclass(frozen=True)
class Prediction:
    """About one hour of the member's clock."""

    start: int
    end: int
    score: float
    average: float  # theirs, over all hours
    confidence: float
    points: int


@dataclass(frozen=True)
class Outlook:
    profile: Profile
    zone: str

    @property
    def best_hours(self) -> list[Stretch]:
        return stretches(self.profile.rhythm, 1)

    @property
    def slumps(self) -> list[Stretch]:
        return stretches(self.profile.rhythm, -1)

    def score_at(self, at: int) -> Prediction | None:
        slot, start = self._slot(at), self._hour_start(at)
        average = self.profile.rhythm.average
        return slot and Prediction(start, start + HOUR, slot.expected, average, slot.confidence, slot.points)

    def slump_at(self, at: int) -> Prediction | None:
        slot = self._slot(at)
        return self.score_at(at) if slot and slot.standing < 0 else None

    def next_focus_block(self, now: int) -> tuple[int, int] | None:
        """The start and end of the one that is running, or else of the next within a day."""
        ahead = dropwhile(lambda at: not self._is_focused(at), self._hours_from(now))
        block = list(takewhile(self._is_focused, ahead))
        if not block:
            return None
        start = block[0]
        while now - start < DAY and self._is_focused(start - HOUR):
            start -= HOUR
        return start, block[-1] + HOUR

    def next_unplug(self, now: int) -> tuple[int, Routine] | None:
        """The start of its hour, within a day."""
        found = ((at, self._unplug_at(at)) for at in self._hours_from(now))
        return next(((at, routine) for at, routine in found if routine), None)

    @cached_property
    def _slots(self) -> dict[tuple[int, int], Slot]:
        return {(slot.weekday, slot.hour): slot for slot in self.profile.rhythm.slots}

    def _slot(self, at: int) -> Slot | None:
        moment = local(at, self.zone)
        return self._slots.get((moment.weekday(), moment.hour))

    def _is_focused(self, at: int) -> bool:
        """Someone who works well all day has no best hours, and still needs their battery."""
        slot = self._slot(at)
        if slot is None:
            return False
        return slot.standing > 0 or (
            slot.standing == 0 and slot.expected >= FOCUSED and slot.days >= ENOUGH_DAYS
        )

    def _unplug_at(self, at: int) -> Routine | None:
        moment = local(at, self.zone)
        wanted = (is_weekend(moment.weekday()), moment.hour)
        return next((each for each in self.profile.unplugs if (each.weekend, each.hour) == wanted), None)

    def _hour_start(self, at: int) -> int:
        return quarter_of(at) - local(quarter_of(at), self.zone).minute * MINUTE

    def _hours_from(self, now: int) -> range:
        return range(self._hour_start(now), now + DAY, HOUR)
