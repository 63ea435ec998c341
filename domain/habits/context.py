"""The circumstances of a choice: power, intent and workload."""

from enum import StrEnum
from typing import NamedTuple

LOW_BATTERY = 30  # percent
IDLE = "idle"  # the workload where nothing was active lately


class Power(StrEnum):
    AC = "ac"
    BATTERY = "battery"
    LOW_BATTERY = "low_battery"
    UNKNOWN = "unknown"  # no device has reported lately

    @property
    def unplugged(self) -> bool:
        return self in (Power.BATTERY, Power.LOW_BATTERY)


class Intent(StrEnum):
    SPRINT = "sprint"
    WORK = "work"
    OFF = "off"


class Context(NamedTuple):
    power: Power
    intent: Intent
    workload: str

    @property
    def name(self) -> str:
        return "_".join(self)


def power_of(on_battery: bool, percent: float | None) -> Power:
    if not on_battery:
        return Power.AC
    return Power.LOW_BATTERY if percent is not None and percent < LOW_BATTERY else Power.BATTERY


def context_named(name: str) -> Context | None:
    """None for a name that an outside program made up."""
    try:
        power, intent, workload = name.rsplit("_", 2)
        return Context(Power(power), Intent(intent), workload)
    except ValueError:
        return None


def distance(one: Context, other: Context) -> int | None:
    """In how many parts one of the two is silent. None where they contradict each other."""
    silent = 0
    for mine, theirs in zip(one, other, strict=True):
        if mine != theirs:
            if not {mine, theirs} & {Power.UNKNOWN, IDLE}:
                return None
            silent += 1
    return silent
