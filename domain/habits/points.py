"""A behaviour point: one quarter hour, with its circumstances."""

from typing import NamedTuple

from domain.habits.context import Power

POINTS_KEPT = 10_000
ENOUGH_POINTS = 100
ENOUGH_IN_SLOT = 5


class Point(NamedTuple):
    start: int
    day: int  # the local date's ordinal
    hour: int
    score: int | None
    intent: str
    workload: str
    power: str = Power.UNKNOWN
    battery: float | None = None
    cpu_temp: float | None = None
    gpu_temp: float | None = None
    actions: int = 0

    @property
    def weekday(self) -> int:
        return weekday_of(self.day)


def weekday_of(day: int) -> int:
    """Monday is 0."""
    return (day - 1) % 7


def completed(point: Point, other: Point) -> Point:
    """With what another account of the same quarter hour knows besides."""
    if point.power == Power.UNKNOWN:
        point = point._replace(
            power=other.power, battery=other.battery, cpu_temp=other.cpu_temp, gpu_temp=other.gpu_temp
        )
    return point._replace(actions=max(point.actions, other.actions))
