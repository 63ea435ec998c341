"""Simulated members and batteries. They are made up here, and say nothing of how real ones behave."""

from collections.abc import Callable
from datetime import UTC, datetime
from math import floor, sin
from random import Random
from typing import NamedTuple

from domain.habits.battery import DeviceReport
from domain.habits.points import Point, Power
from domain.time import DAY, HOUR, MINUTE, QUARTER, instant, local

FIRST_DAY = instant(datetime(2026, 1, 5, tzinfo=UTC))  # a Monday


class Kind(NamedTuple):
    hours: range
    level: Callable[[int, int], float]  # their true mean score, by day and hour
    weekdays: int = 7
    unplugs_at: int | None = None  # at random where None
    workload: Callable[[int], str | None] = lambda hour: None  # at random where None


def _lark(_: int, hour: int) -> float:
    return 8.5 if hour in (9, 10) else 3.5 if hour == 14 else 6


def _owl(_: int, hour: int) -> float:
    return 8.5 if hour >= 22 else 4.5


KINDS = {
    "lark": Kind(range(8, 18), _lark, 5, 16, lambda hour: "code" if hour < 12 else None),
    "night owl": Kind(range(16, 26), _owl),
    "Friday slump": Kind(range(9, 17), lambda day, hour: 3 if day % 7 == 4 and hour >= 13 else 7, 5),
    "faint pattern": Kind(range(9, 18), lambda _, hour: 6 + sin(hour), 5),
    "changes midway": Kind(range(8, 18), lambda day, hour: _lark(day, hour if day < 28 else 25 - hour)),
}
NOISE = Kind(range(8, 18), lambda day, hour: 6)


def points_of(kind: Kind, days: int, seed: int) -> list[Point]:
    """Whole days are good or bad, quarter hours come in runs, and a seventh of them are missing."""
    random, points = Random(seed), []
    for day in (day for day in range(days) if day % 7 < kind.weekdays):
        form, drift, workload, unplugged = random.gauss(0, 0.8), random.gauss(0, 1.7), "", False
        unplugs_at = kind.unplugs_at and kind.unplugs_at * HOUR + random.gauss(0, 15 * MINUTE)
        for time in range(kind.hours.start * HOUR, kind.hours.stop * HOUR, QUARTER):
            drift = 0.7 * drift + random.gauss(0, 1.2)
            if not workload or random.random() < 0.2:
                workload = random.choice(("code", "writing", "messages", "video"))
            unplugged = time >= unplugs_at if unplugs_at else unplugged ^ (random.random() < 0.08)
            if random.random() < 1 / 7:
                continue
            start = FIRST_DAY + day * DAY + time
            score = min(10, max(1, round(kind.level(day, time // HOUR) + form + drift)))
            moment, power = local(start, "UTC"), Power.BATTERY if unplugged else Power.AC
            doing = kind.workload(time // HOUR) or workload
            points.append(Point(start, moment.toordinal(), moment.hour, score, "work", doing, power))
    return points


class Gauge(NamedTuple):
    every: int  # minutes between reports
    step: int  # it shows multiples of this
    jitter: float  # the standard deviation of its error


GAUGES = {
    "laptop, whole percent": Gauge(3, 1, 0.3),
    "phone, every 15 minutes": Gauge(15, 1, 0.3),
    "jittery": Gauge(2, 1, 1),
    "steps of 5": Gauge(3, 5, 0.3),
}


def discharge(gauge: Gauge, seed: int) -> tuple[list[DeviceReport], float]:
    """Reports until some point of a discharge under a wavering load, and the minutes that are truly left."""
    random = Random(seed)
    drain, stop = random.uniform(6, 40) / 60, random.uniform(15, 70)
    charge, minute, load = random.uniform(92, 100), 0, 0.0
    reports: list[DeviceReport] = []
    asked_at = None
    while charge > 0:
        if asked_at is None and minute % gauge.every == 0:
            shown = floor((charge + random.gauss(0, gauge.jitter)) / gauge.step + 0.5) * gauge.step
            reports.append(
                DeviceReport("simulated", FIRST_DAY + minute * MINUTE, min(100, max(0, shown)), True)
            )
            asked_at = minute if charge <= stop else None
        load = 0.5 * load + random.gauss(0, 0.15)
        charge, minute = charge - drain * max(0, 1 + load), minute + 1
    return reports, minute - (asked_at or 0)
