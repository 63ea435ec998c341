"""What a day's latest quarter hours call for."""

import itertools
from collections.abc import Sequence

from domain.focus.meter import STRONG_RUNS
from domain.focus.report import Step
from domain.nudges.experience import Situation
from domain.time import QUARTER

BREAK_AFTER = 8  # quarter hours of focus without a gap
BREAK_AGAIN_AFTER = 6
MUDDLED_AFTER = 4
PRAISE_A_DAY = 2  # more is wallpaper, and uses up the cap that a word on drifting needs


def unbroken(steps: Sequence[Step]) -> list[int]:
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


def earns_praise(steps: Sequence[Step]) -> bool:
    """The meter's run outlasts a gap of hours, which nobody would call "in a row".

    Occasions are counted, and not messages, or later ones would make up for those that are held back.
    """
    earlier = sum(step.counted and step.after.run in STRONG_RUNS for step in steps[:-1])
    return earlier < PRAISE_A_DAY and focused_for(unbroken(steps)) >= STRONG_RUNS[0]


def is_muddled(scores: Sequence[int]) -> bool:
    """An hour that was neither work nor play."""
    return len(scores) >= MUDDLED_AFTER and all(4 <= score <= 6 for score in scores[:MUDDLED_AFTER])


def situation_of(scores: Sequence[int]) -> Situation | None:
    """A single quarter hour is not yet a situation: people come out of those more easily."""
    if len(scores) < 2:
        return None
    if is_muddled(scores):
        return Situation.MUDDLING
    return Situation.DRIFTING if max(scores[:2]) < 5 else Situation.FOCUSED if min(scores[:2]) > 5 else None
