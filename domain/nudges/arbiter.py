"""Of all that the advisers propose, at most one thing is said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from domain.nudges.experience import Experience
from domain.nudges.model import Kind, Nudge, Outcome
from domain.time import MINUTE

DEFAULT_GAP = 30 * MINUTE
LONGEST_GAP = 240 * MINUTE
# Scores arrive a little earlier or later within their quarter hour.
_GAP_SLACK = 3 * MINUTE
IGNORED_IN_A_ROW = 5


@dataclass(frozen=True)
class Arbiter:
    """What it keeps for one member."""

    snoozed_until: int = 0
    tone_chosen_at: int = 0
    experience: Experience = field(default_factory=Experience)


def is_ignored(recent: Sequence[Nudge], spoken_to_at: int) -> bool:
    """`recent` has the newest first."""
    judged = [nudge for nudge in recent if nudge.outcome in (Outcome.HELPED, Outcome.NO_HELP)][
        :IGNORED_IN_A_ROW
    ]
    return len(judged) == IGNORED_IN_A_ROW and all(
        nudge.outcome is Outcome.NO_HELP and nudge.at >= spoken_to_at for nudge in judged
    )


def is_too_soon(recent: Sequence[Nudge], gap: int, now: int) -> bool:
    last = next((nudge for nudge in recent if not nudge.kind.is_news), None)
    return last is not None and last.at <= now < last.at + gap - _GAP_SLACK


def choose(
    proposed: Iterable[Kind], experience: Experience, hour: int, *, too_soon: bool
) -> tuple[Kind | None, Experience]:
    for kind in sorted(proposed, key=list(Kind).index):
        if too_soon and kind is not Kind.BATTERY:  # a battery cannot wait for the gap to pass
            continue
        passes, experience = experience.weigh(kind, hour)
        if passes:
            return kind, experience
    return None, experience
