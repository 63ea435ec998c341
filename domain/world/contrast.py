"""Whether a difference that shows day after day is more than chance."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

FEWEST = 8


class Sample(NamedTuple):
    """One for a whole day or week, because quarter hours that follow each other are not independent."""

    gap: float  # between the part in question and the mean of its surroundings
    chance: float  # the variance of that gap, had the part been anywhere else in them


def strength(samples: Sequence[Sample]) -> float:
    """In standard deviations of a normal curve, and negative where the gaps are.

    It is the weaker of two tests. Student's asks whether the gaps agree, and is fooled by rare slumps.
    The other asks whether another part would show the same, and is fooled by the ends of a drifting day.
    """
    count, total = len(samples), sum(sample.gap for sample in samples)
    chance = sum(sample.chance for sample in samples)
    if count < FEWEST or chance < 1e-9:
        return 0.0
    scatter = max(sum((sample.gap - total / count) ** 2 for sample in samples), 1e-9)
    freedom = count - 1
    # Wallace's approximation (1959) of Student's t by a normal deviate.
    agreement = (
        (8 * freedom + 1) / (8 * freedom + 3) * math.sqrt(freedom * math.log1p(total**2 / count / scatter))
    )
    return math.copysign(min(agreement, abs(total) / math.sqrt(chance)), total)


def running_sums(values: Sequence[int]) -> tuple[float, ...]:
    """From zero, and twice round, so that a stretch can pass the end."""
    return tuple(accumulate([*values, *values], initial=0.0))


def variance_of_stretches(sums: tuple[float, ...], length: int) -> float:
    """Of the means of all stretches of this length, from the values' running sums."""
    count = len(sums) // 2
    # Each stretch's total is a difference of two sums, so a distance adds up their squares at C's speed.
    squares = round(math.dist(sums[length : length + count], sums[:count]) ** 2)
    return (count * squares - (length * sums[count]) ** 2) / (count * length) ** 2
