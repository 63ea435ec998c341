"""What a device's reports say about its drain, and when that is worth a warning."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import linear_regression
from typing import NamedTuple

from domain.time import HOUR, MINUTE

REPORTS_KEPT = 500  # for each device
DEVICES_KEPT = 20
MAX_GAP = 30 * MINUTE  # between reports; after a longer one the device was probably asleep
FRESH_FOR = 30 * MINUTE  # two of a phone's reports
ENOUGH_TIME = 10 * MINUTE
ENOUGH_DROP = 5  # percentage points, as are the next two
JITTER = 2  # how far a gauge may be off
RECHARGE = 5  # a larger rise from one report to the next is no jitter
LOW_PERCENT = 15
LOW_MINUTES = 20


class DeviceReport(NamedTuple):
    device: str
    at: int
    percent: float | None  # None from a computer that has only temperatures
    on_battery: bool
    cpu_temp: float | None = None
    gpu_temp: float | None = None


class Charge(NamedTuple):
    at: int
    percent: float


class Estimate(NamedTuple):
    """As of the newest report."""

    drain_per_hour: float
    minutes_left: float


@dataclass(frozen=True)
class Concern:
    device: str
    percent: int
    minutes_left: int | None
    is_low: bool  # otherwise it will not last for as long as it is needed
    reported_at: int


def present_discharge(reports: Sequence[DeviceReport]) -> list[Charge]:
    """The readings since the device was last charged, oldest first. A rise counts as a charge."""
    found: list[Charge] = []
    for report in reversed(reports):
        if not report.on_battery or report.percent is None:
            break
        if found:
            max_rise = JITTER if found[-1].at - report.at > MAX_GAP else RECHARGE
            if found[-1].percent - report.percent > max_rise:
                break
        found.append(Charge(report.at, report.percent))
    return found[::-1]


def estimate(reports: Sequence[DeviceReport]) -> Estimate | None:
    """The drain and the time left, or None until the discharge has lasted and dropped enough."""
    discharge = present_discharge(reports)
    stretch = _last_stretch(_without_gaps(discharge))
    if not stretch:
        return None
    time, drop = stretch[-1].at - stretch[0].at, stretch[0].percent - stretch[-1].percent
    if time < ENOUGH_TIME or drop < ENOUGH_DROP:
        return None
    # Two single readings can each be a step off. A line through them all is better, where it agrees.
    slope, _ = linear_regression([each.at for each in stretch], [each.percent for each in stretch])
    if abs(-slope * time - drop) <= min(JITTER * _coarseness(stretch), drop / 2):
        drop = -slope * time
    drain = drop / time * HOUR
    return Estimate(drain, discharge[-1].percent / drain * 60)


def _without_gaps(discharge: Sequence[Charge]) -> list[Charge]:
    """The curve with its gaps cut out: a sleeping laptop says nothing about a working one."""
    curve = [Charge(0, 0)]
    for before, after in pairwise(discharge):
        if after.at - before.at <= MAX_GAP:
            at, percent = curve[-1]
            curve.append(Charge(at + after.at - before.at, percent + after.percent - before.percent))
    return curve if len(curve) > 1 else []


def _last_stretch(curve: Sequence[Charge]) -> Sequence[Charge]:
    """The last hour, reaching further back until it holds enough of a drop."""
    wanted = ENOUGH_DROP * _coarseness(curve)
    for index in reversed(range(len(curve))):
        first, last = curve[index], curve[-1]
        if last.at - first.at >= HOUR and first.percent - last.percent >= wanted:
            return curve[index:]
    return curve


def _coarseness(curve: Sequence[Charge]) -> float:
    """1 for a steady gauge in whole percent; more for one that jitters, or moves in larger steps."""
    drops = [before.percent - after.percent for before, after in pairwise(curve)]
    is_stepwise = sum(not before and after != 0 for before, after in pairwise(drops)) > 1
    step = min(abs(drop) for drop in drops if drop) if is_stepwise else 1
    rises = [-drop for drop in drops if drop < 0]
    return min(RECHARGE, max(1, step, 1 + max(rises) if len(rises) > 1 else 1))


def concern_of(reports: Sequence[DeviceReport], now: int, needed_until: int | None) -> Concern | None:
    """What to warn of, if the battery is low or will not last until `needed_until`."""
    last = reports[-1]
    if not last.on_battery or last.percent is None or now - last.at > FRESH_FOR:
        return None
    known = estimate(reports)
    left = max(0, known.minutes_left - max(0, now - last.at) / MINUTE) if known else None
    is_low = last.percent < LOW_PERCENT or (left is not None and left < LOW_MINUTES)
    runs_out = left is not None and needed_until is not None and now + left * MINUTE < needed_until
    if not (is_low or runs_out):
        return None
    return Concern(last.device, round(last.percent), None if left is None else round(left), is_low, last.at)
