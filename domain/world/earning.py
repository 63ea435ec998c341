"""What focused hours, breaks and conversations earn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from domain.focus.breaks import Break, BreakKind
from domain.focus.intervals import Interval
from domain.time import HOUR, MINUTE, QUARTER

AT_FIRST = 100
FIRST_EXPLORATIONS = 3
REACH = 15
SENSES_A_FIND = 10
GOOD_RUN = 3
SHORTEST_BREAK = 3 * MINUTE
SHORTEST_ABSENCE = 10 * MINUTE
_RESTFUL = (BreakKind.PAUSE, BreakKind.SPRINT_BREAK)


@dataclass(frozen=True)
class Earnings:
    """The most that a member's history has ever come to.

    These only rise. So whatever is rescored, undone or imported again is neither taken back nor paid twice.
    """

    hours: int = 0
    rests: int = 0
    talks: int = 0
    talked_on: str = ""  # an ISO date

    def at_least(self, other: "Earnings") -> "Earnings":
        return Earnings(
            max(self.hours, other.hours),
            max(self.rests, other.rests),
            max(self.talks, other.talks),
            max(self.talked_on, other.talked_on),
        )


@dataclass(frozen=True)
class Standing:
    earnings: Earnings
    focused: int  # in all, as it is scored now
    spent: int = 0
    brought_intellect: int = 0
    brought_senses: int = 0

    @property
    def intellect(self) -> int:
        return AT_FIRST + self.brought_intellect + self.earnings.hours + self.earnings.talks

    @property
    def senses(self) -> int:
        return AT_FIRST + self.brought_senses + self.earnings.rests

    @property
    def explorations(self) -> int:
        return max(0, FIRST_EXPLORATIONS + self.earnings.hours + self.earnings.talks - self.spent)

    @property
    def finds(self) -> int:
        """In one exploration, before modifiers."""
        return 1 + (self.senses - AT_FIRST) // SENSES_A_FIND

    @property
    def to_next_hour(self) -> int:
        """More than an hour where time that was paid for has since been rescored away."""
        return (self.earnings.hours + 1) * HOUR - self.focused

    def reaches(self, complexity: int) -> bool:
        return complexity <= self.intellect + REACH


def rests_in(intervals: Iterable[Interval], breaks: Sequence[Break], now: int) -> int:
    """A day's breaks that followed a good run. Each needs a new run."""
    begun = [
        taken.start
        for taken in breaks
        if taken.kind in _RESTFUL and min(taken.end, now) - taken.start >= SHORTEST_BREAK
    ]
    scored = [interval for interval in intervals if interval.score]
    rests = run = 0
    for interval, following in zip_longest(scored, scored[1:]):
        run = run + 1 if (interval.score or 0) > 5 else 0
        if run >= GOOD_RUN and (
            any(interval.end - QUARTER // 2 <= start < interval.end + QUARTER for start in begun)
            or (following is not None and _away_between(interval, following))
        ):
            rests, run = rests + 1, 0
    return rests


def _away_between(first: Interval, second: Interval) -> bool:
    # A score that came from another program has no active time.
    idle = sum(QUARTER - interval.counted for interval in (first, second) if interval.counted)
    return second.start - first.end + idle >= SHORTEST_ABSENCE
