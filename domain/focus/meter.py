"""The meter is a fold over a day's scores, so late data and corrections simply recompute it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

STRONG_RUNS = (3, 5)
_ONE_POINT = 10 * 1_000 * 1_000  # a step is tenths, times the pace and the run's factor in thousandths


class Band(StrEnum):
    ANGRY = "angry"
    NEUTRAL = "neutral"
    HAPPY = "happy"


@dataclass(frozen=True)
class MeterRules:
    """A persona's figures."""

    pace: float = 1.0
    run_cap: float = 2.0
    harshness_bias: float = 0.0  # added to the step of a score under 5
    angry_max: int = 40
    neutral_max: int = 65

    def band(self, meter: int) -> Band:
        if meter <= self.angry_max:
            return Band.ANGRY
        return Band.NEUTRAL if meter <= self.neutral_max else Band.HAPPY


class Reading(NamedTuple):
    meter: int = 50
    run: int = 0  # consecutive scores above 5, or as a negative number below it


def advance(reading: Reading, score: int, rules: MeterRules) -> Reading:
    side = (score > 5) - (score < 5)
    run = reading.run + side if reading.run * side > 0 else side
    # In integers, so that a step of exactly a half rounds away from zero.
    step = (10 * score - reading.meter) * _thousandths(rules.pace)
    if score < 5:
        step += 10 * _thousandths(rules.harshness_bias)
    step *= min(1_000 + 250 * max(abs(run) - 1, 0), _thousandths(rules.run_cap))
    whole = (abs(step) + _ONE_POINT // 2) // _ONE_POINT
    return Reading(min(100, max(0, reading.meter + (whole if step > 0 else -whole))), run)


def _thousandths(figure: float) -> int:
    return round(figure * 1_000)
