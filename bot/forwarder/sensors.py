"""This computer's battery and temperatures, where it has them."""

import socket
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import psutil
import tzlocal

from domain.time import MINUTE, QUARTER

Reading = dict[str, Any]  # the body of POST /v1/device
Sensors = Callable[[], Reading | None]

# Linux's names for the chips, the most telling first.
_CPU_CHIPS = ("coretemp", "k10temp", "zenpower", "cpu_thermal", "cpu-thermal", "soc_thermal", "acpitz")
_GPU_CHIPS = ("amdgpu", "radeon", "nouveau", "i915", "xe", "gpu_thermal")
_HOTTEST = 130  # an unconnected sensor reports 0, 255 or the like
_NEARLY_EMPTY = 20
_SLACK = MINUTE // 2  # rounds are not exactly a minute apart


def read_sensors() -> Reading | None:
    reading: Reading = {}
    battery = _tried("sensors_battery")
    if battery and battery.power_plugged is not None and battery.percent >= 0:
        # A worn battery can report more than it now holds.
        reading = {
            "battery_percent": round(min(battery.percent, 100), 1),
            "on_battery": not battery.power_plugged,
        }
        if zone := _zone():  # only what has a battery travels
            reading["timezone"] = zone
    chips = _tried("sensors_temperatures") or {}
    for name, wanted in (("cpu_temp", _CPU_CHIPS), ("gpu_temp", _GPU_CHIPS)):
        if degrees := _hottest(chips, wanted):
            reading[name] = degrees
    # ActivityWatch names the computer so too, which tells the bot whose battery goes with the activity.
    return reading | {"device": socket.gethostname()[:100]} if reading else None


def is_due(reading: Reading, last: Reading | None, age: int) -> bool:
    if last is None or age < 0 or reading.get("on_battery") != last.get("on_battery"):
        return True
    if not reading.get("on_battery"):
        return age + _SLACK >= QUARTER
    return age + _SLACK >= (1 if reading["battery_percent"] < _NEARLY_EMPTY else 3) * MINUTE


def _zone() -> str | None:
    try:
        tzlocal.reload_localzone()  # or it would stay what it was at the start
        return tzlocal.get_localzone_name()
    except Exception:  # a system may have no named zone, or several that disagree
        return None


def _tried(name: str) -> Any:
    """psutil lacks these on some systems, and passes on whatever an odd driver makes it raise."""
    try:
        return getattr(psutil, name)()
    except Exception:
        return None


def _hottest(chips: Mapping[str, Sequence[Any]], wanted: Sequence[str]) -> float | None:
    for chip in wanted:
        if degrees := [s.current for s in chips.get(chip, ()) if s.current and 0 < s.current < _HOTTEST]:
            return round(float(max(degrees)), 1)
    return None
