"""A nudge: proposed by an adviser, sent by the arbiter, and judged by what followed."""

from dataclasses import dataclass
from enum import StrEnum, auto

from domain.time import DAY, QUARTER, quarter_of

KEPT_FOR = 90 * DAY


class Kind(StrEnum):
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
        return self in (Kind.BATTERY, Kind.SILENT_SOURCE)


class Outcome(StrEnum):
    AWAITED = auto()
    HELPED = auto()
    NO_HELP = auto()
    UNKNOWN = auto()


class Answer(StrEnum):
    NONE = ""
    SNOOZE = auto()
    WAS_WORK = auto()
    NOT_NOW = auto()
    FEWER = auto()


@dataclass(frozen=True)
class Nudge:
    at: int
    kind: Kind
    subject: str = ""
    score_before: int = 0
    outcome: Outcome = Outcome.AWAITED
    answer: Answer = Answer.NONE

    @property
    def watched(self) -> int:
        """The first quarter hour that lies mostly after it."""
        return quarter_of(self.at + QUARTER // 2)


def went_well(before: int, after: int) -> bool:
    """A good quarter hour, or a poor one that is clearly better than the last."""
    return after > 5 or after >= before + 2


def outcome_of(nudge: Nudge, next_scores: tuple[int | None, int | None]) -> Outcome:
    """By the two quarter hours that followed. None is one without a score."""
    if nudge.kind is Kind.BREAK:
        rested = any(score is None or score <= 5 for score in next_scores)
        return Outcome.HELPED if rested else Outcome.NO_HELP
    if next_scores[0] is None:
        return Outcome.UNKNOWN
    return Outcome.HELPED if went_well(nudge.score_before, next_scores[0]) else Outcome.NO_HELP
