"""Which nudges help this member, and when.

People also recover by themselves. So what follows a nudge is compared with what follows the same
situation without one, for each kind and part of the day. Old evidence fades, because people change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from statistics import NormalDist
from typing import NamedTuple, Self

from domain.nudges.model import Kind
from domain.time import DAY

HALF_LIFE = 14 * DAY
HOURS_A_PART = 3
PARTS = 24 // HOURS_A_PART
NEIGHBOUR_WEIGHT, DISTANT_WEIGHT = 0.4, 0.15
# Even a nudge that never helps is tried now and then, or a change would go unnoticed.
LEAST_SHARE = 0.2
SENT_FREELY_FROM, HARDLY_SENT_UNDER = 0.55, 0.3
FEWER_MUTES_AT = 3


class Situation(StrEnum):
    DRIFTING = auto()
    MUDDLING = auto()
    FOCUSED = auto()


class Tally(NamedTuple):
    tries: float = 0
    successes: float = 0


class _Expectation(NamedTuple):
    unaided: float  # how often the next quarter hour goes well, before anything is known
    gain: float  # what a nudge that helps adds to that


_EXPECTED = {
    Situation.DRIFTING: _Expectation(0.3, 0.25),
    Situation.MUDDLING: _Expectation(0.4, 0.2),
    Situation.FOCUSED: _Expectation(0.75, 0.1),
}
_SITUATIONS = {Kind.DRIFT: Situation.DRIFTING, Kind.CHECK_IN: Situation.MUDDLING}
_PRIOR_TRIES = 6


@dataclass(frozen=True)
class Experience:
    # By "NAME PART": a kind's name for what followed it, a situation's for what followed silence.
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    faded_at: int = 0
    fewer: Mapping[Kind, int] = field(default_factory=dict)  # presses of "fewer of these"
    credit: Mapping[Kind, float] = field(default_factory=dict)  # towards the next one that is let through

    def after(self, name: Kind | Situation, hour: int, success: bool, now: int) -> Self:
        fade = 0.5 ** (max(0, now - self.faded_at) / HALF_LIFE)
        tallies = {key: Tally(old.tries * fade, old.successes * fade) for key, old in self.tallies.items()}
        old = tallies.get(key := f"{name} {hour // HOURS_A_PART}", Tally())
        tallies[key] = Tally(old.tries + 1, old.successes + success)
        return replace(self, tallies=tallies, faded_at=max(now, self.faded_at))

    def around(self, name: Kind | Situation, hour: int | None) -> Tally:
        """Other parts of the day count for less. Without an hour, all count alike."""
        tries = successes = 0.0
        for part in range(PARTS):
            tally, weight = self.tallies.get(f"{name} {part}", Tally()), _weight(part, hour)
            tries, successes = tries + weight * tally.tries, successes + weight * tally.successes
        return Tally(tries, successes)

    def unaided(self, kind: Kind, hour: int | None) -> float:
        situation = _SITUATIONS.get(kind, Situation.FOCUSED)
        tries, successes = self.around(situation, hour)
        stays = (successes + _PRIOR_TRIES * _EXPECTED[situation].unaided) / (tries + _PRIOR_TRIES)
        # A break has been taken unless they went on for both of the next quarter hours.
        return 1 - stays**2 if kind is Kind.BREAK else stays

    def chance_that_it_helps(self, kind: Kind, hour: int | None) -> float:
        unaided = self.unaided(kind, hour)
        gain = _EXPECTED[
            Situation.DRIFTING if kind is Kind.BREAK else _SITUATIONS.get(kind, Situation.FOCUSED)
        ].gain
        gain = min(gain, (1 - unaided) / 2)
        tries, successes = self.around(kind, hour)
        rate = (successes + _PRIOR_TRIES * (unaided + gain)) / (tries + _PRIOR_TRIES)
        spread = (max(rate * (1 - rate), 0.01) / (tries + _PRIOR_TRIES + 1)) ** 0.5
        return 1 - NormalDist(rate, spread).cdf(unaided + gain / 2)

    def share(self, kind: Kind, hour: int | None) -> float:
        """How many of its proposals are let through, from 0 to 1."""
        if (asked := self.fewer.get(kind, 0)) >= FEWER_MUTES_AT:
            return 0.0
        if kind.is_news:
            return float(not asked)  # it is proposed until it is said, so a share would only delay it
        trust = (self.chance_that_it_helps(kind, hour) - HARDLY_SENT_UNDER) / (
            SENT_FREELY_FROM - HARDLY_SENT_UNDER
        )
        return float(min(1.0, max(LEAST_SHARE, trust)) * 0.5**asked)

    def weigh(self, kind: Kind, hour: int) -> tuple[bool, Self]:
        """Whether this proposal is let through. Shares add up, so nothing is left to chance."""
        credit = self.credit.get(kind, 0.0) + self.share(kind, hour)
        passes = credit >= 1
        return passes, replace(self, credit={**self.credit, kind: credit - passes})

    def with_fewer(self, kind: Kind) -> Self:
        fewer = {**self.fewer, kind: self.fewer.get(kind, 0) + 1}
        return replace(self, fewer=fewer, credit={**self.credit, kind: 0.0})


def _weight(part: int, hour: int | None) -> float:
    if hour is None or part == hour // HOURS_A_PART:
        return 1.0
    return NEIGHBOUR_WEIGHT if (part - hour // HOURS_A_PART) % PARTS in (1, PARTS - 1) else DISTANT_WEIGHT
