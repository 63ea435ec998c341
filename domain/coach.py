"""Nudges: what calls for one, which of them help a member, and which one is sent."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from statistics import NormalDist
from typing import NamedTuple, Self

from domain.focus.days import STRONG_RUNS, MeterStep
from domain.sources import Source
from domain.time import DAY, MINUTE, QUARTER, quarter_of

KEPT_FOR = 90 * DAY


BREAK_AFTER = 8  # quarter hours of focus without a gap
BREAK_AGAIN_AFTER = 6
MUDDLED_AFTER = 4
PRAISE_A_DAY = 2  # more is wallpaper, and uses up the cap that a word on drifting needs


HALF_LIFE = 14 * DAY
HOURS_A_PART = 3
PARTS = 24 // HOURS_A_PART
NEIGHBOUR_WEIGHT, DISTANT_WEIGHT = 0.4, 0.15
# Even a nudge that never helps is tried now and then, or a change would go unnoticed.
LEAST_SHARE = 0.2
SENT_FREELY_FROM, HARDLY_SENT_UNDER = 0.55, 0.3
FEWER_MUTES_AT = 3
_PRIOR_TRIES = 6


DEFAULT_GAP = 30 * MINUTE
MAX_GAP = 240 * MINUTE
# Scores arrive a little earlier or later within their quarter hour.
_GAP_SLACK = 3 * MINUTE
IGNORED_IN_A_ROW = 5


# Longer than a weekend. What only reports events is often quiet for good reason.
_USUAL = 3 * DAY
_BY_KIND = {"wakatime": 7 * DAY, "github": 14 * DAY, "channel": 14 * DAY}
_WHILE_ANOTHER_IS_USED = 14 * DAY
GIVEN_UP_AFTER = 14 * DAY


# -- A nudge: proposed by an adviser, sent by the arbiter, and judged by what followed.


class NudgeKind(StrEnum):
    """The most urgent first."""

    BATTERY = auto()
    DRIFT = auto()
    BREAK = auto()
    SLUMP = auto()
    CHECK_IN = auto()
    PRAISE = auto()
    SILENT_SOURCE = auto()

    @property
    def is_news(self) -> bool:
        """It tells of a fact, and the next quarter hour says nothing about its worth."""
        return self in (NudgeKind.BATTERY, NudgeKind.SILENT_SOURCE)


class NudgeOutcome(StrEnum):
    AWAITED = auto()
    HELPED = auto()
    NO_HELP = auto()
    UNKNOWN = auto()


class NudgeAnswer(StrEnum):
    NONE = ""
    SNOOZE = auto()
    WAS_WORK = auto()
    NOT_NOW = auto()
    FEWER = auto()


@dataclass(frozen=True)
class Nudge:
    at: int
    kind: NudgeKind
    subject: str = ""
    score_before: int = 0
    outcome: NudgeOutcome = NudgeOutcome.AWAITED
    answer: NudgeAnswer = NudgeAnswer.NONE

    @property
    def watched(self) -> int:
        """The first quarter hour that lies mostly after it."""
        return quarter_of(self.at + QUARTER // 2)


def went_well(before: int, after: int) -> bool:
    """A good quarter hour, or a poor one that is clearly better than the last."""
    return after > 5 or after >= before + 2


def outcome_of(nudge: Nudge, next_scores: tuple[int | None, int | None]) -> NudgeOutcome:
    """By the two quarter hours that followed. None is one without a score."""
    if nudge.kind is NudgeKind.BREAK:
        rested = any(score is None or score <= 5 for score in next_scores)
        return NudgeOutcome.HELPED if rested else NudgeOutcome.NO_HELP
    if next_scores[0] is None:
        return NudgeOutcome.UNKNOWN
    return NudgeOutcome.HELPED if went_well(nudge.score_before, next_scores[0]) else NudgeOutcome.NO_HELP


# -- What a day's latest quarter hours call for.


def unbroken(steps: Sequence[MeterStep]) -> list[int]:
    """The scores since the last gap, newest first."""
    scores: list[int] = []
    for step in reversed(steps):
        if (
            step.interval.score is None
            or step.interval.start != steps[-1].interval.start - len(scores) * QUARTER
        ):
            break
        scores.append(step.interval.score)
    return scores


def focused_for(scores: Sequence[int]) -> int:
    return sum(1 for _ in itertools.takewhile(lambda score: score > 5, scores))


def earns_praise(steps: Sequence[MeterStep]) -> bool:
    """The meter's run outlasts a gap of hours, which nobody would call "in a row".

    Occasions are counted, and not messages, or later ones would make up for those that are held back.
    """
    earlier = sum(step.counted and step.after.run in STRONG_RUNS for step in steps[:-1])
    return earlier < PRAISE_A_DAY and focused_for(unbroken(steps)) >= STRONG_RUNS[0]


def is_muddled(scores: Sequence[int]) -> bool:
    """An hour that was neither work nor play."""
    return len(scores) >= MUDDLED_AFTER and all(4 <= score <= 6 for score in scores[:MUDDLED_AFTER])


# -- Which nudges help this member, and when.
# -- People also recover by themselves. So what follows a nudge is compared with what follows the same
# -- situation without one, for each kind and part of the day. Old evidence fades, because people change.


class Situation(StrEnum):
    DRIFTING = auto()
    MUDDLING = auto()
    FOCUSED = auto()


def situation_of(scores: Sequence[int]) -> Situation | None:
    """A single quarter hour is not yet a situation: people come out of those more easily."""
    if len(scores) < 2:
        return None
    if is_muddled(scores):
        return Situation.MUDDLING
    return Situation.DRIFTING if max(scores[:2]) < 5 else Situation.FOCUSED if min(scores[:2]) > 5 else None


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
_SITUATIONS = {NudgeKind.DRIFT: Situation.DRIFTING, NudgeKind.CHECK_IN: Situation.MUDDLING}


@dataclass(frozen=True)
class Experience:
    # By "NAME PART": a kind's name for what followed it, a situation's for what followed silence.
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    faded_at: int = 0
    fewer: Mapping[NudgeKind, int] = field(default_factory=dict)  # presses of "fewer of these"
    credit: Mapping[NudgeKind, float] = field(
        default_factory=dict
    )  # towards the next one that is let through

    def after(self, name: NudgeKind | Situation, hour: int, success: bool, now: int) -> Self:
        fade = 0.5 ** (max(0, now - self.faded_at) / HALF_LIFE)
        tallies = {key: Tally(old.tries * fade, old.successes * fade) for key, old in self.tallies.items()}
        old = tallies.get(key := f"{name} {hour // HOURS_A_PART}", Tally())
        tallies[key] = Tally(old.tries + 1, old.successes + success)
        return replace(self, tallies=tallies, faded_at=max(now, self.faded_at))

    def around(self, name: NudgeKind | Situation, hour: int | None) -> Tally:
        """Other parts of the day count for less. Without an hour, all count alike."""
        tries = successes = 0.0
        for part in range(PARTS):
            tally, weight = self.tallies.get(f"{name} {part}", Tally()), _weight(part, hour)
            tries, successes = tries + weight * tally.tries, successes + weight * tally.successes
        return Tally(tries, successes)

    def unaided(self, kind: NudgeKind, hour: int | None) -> float:
        situation = _SITUATIONS.get(kind, Situation.FOCUSED)
        tries, successes = self.around(situation, hour)
        stays = (successes + _PRIOR_TRIES * _EXPECTED[situation].unaided) / (tries + _PRIOR_TRIES)
        # A break has been taken unless they went on for both of the next quarter hours.
        return 1 - stays**2 if kind is NudgeKind.BREAK else stays

    def chance_that_it_helps(self, kind: NudgeKind, hour: int | None) -> float:
        unaided = self.unaided(kind, hour)
        gain = _EXPECTED[
            Situation.DRIFTING if kind is NudgeKind.BREAK else _SITUATIONS.get(kind, Situation.FOCUSED)
        ].gain
        gain = min(gain, (1 - unaided) / 2)
        tries, successes = self.around(kind, hour)
        rate = (successes + _PRIOR_TRIES * (unaided + gain)) / (tries + _PRIOR_TRIES)
        spread = (max(rate * (1 - rate), 0.01) / (tries + _PRIOR_TRIES + 1)) ** 0.5
        return 1 - NormalDist(rate, spread).cdf(unaided + gain / 2)

    def share(self, kind: NudgeKind, hour: int | None) -> float:
        """How many of its proposals are let through, from 0 to 1."""
        if (asked := self.fewer.get(kind, 0)) >= FEWER_MUTES_AT:
            return 0.0
        if kind.is_news:
            return float(not asked)  # it is proposed until it is said, so a share would only delay it
        trust = (self.chance_that_it_helps(kind, hour) - HARDLY_SENT_UNDER) / (
            SENT_FREELY_FROM - HARDLY_SENT_UNDER
        )
        return float(min(1.0, max(LEAST_SHARE, trust)) * 0.5**asked)

    def weigh(self, kind: NudgeKind, hour: int) -> tuple[bool, Self]:
        """Whether this proposal is let through. Shares add up, so nothing is left to chance."""
        credit = self.credit.get(kind, 0.0) + self.share(kind, hour)
        passes = credit >= 1
        return passes, replace(self, credit={**self.credit, kind: credit - passes})

    def with_fewer(self, kind: NudgeKind) -> Self:
        fewer = {**self.fewer, kind: self.fewer.get(kind, 0) + 1}
        return replace(self, fewer=fewer, credit={**self.credit, kind: 0.0})


def _weight(part: int, hour: int | None) -> float:
    if hour is None or part == hour // HOURS_A_PART:
        return 1.0
    return NEIGHBOUR_WEIGHT if (part - hour // HOURS_A_PART) % PARTS in (1, PARTS - 1) else DISTANT_WEIGHT


# -- Of all that the advisers propose, at most one thing is said.


@dataclass(frozen=True)
class Arbiter:
    """What it keeps for one member."""

    snoozed_until: int = 0
    tone_chosen_at: int = 0
    experience: Experience = field(default_factory=Experience)


def is_ignored(recent: Sequence[Nudge], spoken_to_at: int) -> bool:
    """`recent` has the newest first."""
    judged = [nudge for nudge in recent if nudge.outcome in (NudgeOutcome.HELPED, NudgeOutcome.NO_HELP)][
        :IGNORED_IN_A_ROW
    ]
    return len(judged) == IGNORED_IN_A_ROW and all(
        nudge.outcome is NudgeOutcome.NO_HELP and nudge.at >= spoken_to_at for nudge in judged
    )


def is_too_soon(recent: Sequence[Nudge], gap: int, now: int) -> bool:
    last = next((nudge for nudge in recent if not nudge.kind.is_news), None)
    return last is not None and last.at <= now < last.at + gap - _GAP_SLACK


def choose(
    proposed: Iterable[NudgeKind], experience: Experience, hour: int, *, too_soon: bool
) -> tuple[NudgeKind | None, Experience]:
    for kind in sorted(proposed, key=list(NudgeKind).index):
        if too_soon and kind is not NudgeKind.BATTERY:  # a battery cannot wait for the gap to pass
            continue
        passes, experience = experience.weigh(kind, hour)
        if passes:
            return kind, experience
    return None, experience


# -- How long a source may say nothing before that is worth a word.


def falls_silent_at(source: Source, own: Sequence[Source]) -> int | None:
    """A desktop rests while its member travels with the laptop, and that is no fault."""
    if not (heard_at := source.heard_at):
        return None
    replaced = any(other.kind is source.kind and (other.heard_at or 0) > heard_at for other in own)
    return heard_at + (_WHILE_ANOTHER_IS_USED if replaced else _BY_KIND.get(source.kind, _USUAL))
