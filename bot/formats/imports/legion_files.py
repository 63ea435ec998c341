"""What Lenovo Legion Toolkit's four files hold, as .NET spells it."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import Field, PlainValidator

from bot.formats.device import OnBattery
from bot.formats.documents import Lenient, Number
from bot.formats.export.habits_records import Count
from bot.formats.overrides import ControlName, Value
from bot.formats.timestamps import Timestamp
from domain.text import storable

# In the order of their numbers.
INTENTS = ("Balanced", "MaxPerformance", "BatterySaving", "Quiet", "Gaming", "Productivity", "Custom")
WORKLOADS = (
    *("Idle", "LightProductivity", "HeavyProductivity", "Gaming"),
    *("AIWorkload", "ContentCreation", "Mixed", "Unknown"),
)
_TIME_SPAN = re.compile(r"(?:(\d{1,5})[.:])?(\d{1,6}):(\d\d):(\d\d(?:[.,]\d{1,9})?)")


def _named(names: tuple[str, ...]) -> Callable[[object], str]:
    def name(value: object) -> str:
        text = storable(str(value)).strip()
        if not isinstance(value, str | int) or len(text) > 40:
            raise ValueError("must be a name or its number")
        return names[int(text)] if text.isdecimal() and int(text) < len(names) else text or "Unknown"

    return name


def _seconds(value: object) -> float:
    match = _TIME_SPAN.fullmatch(str(value).strip())
    if not match:
        raise ValueError("must be written days.hh:mm:ss")
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


class Timed(Lenient):
    timestamp: Timestamp


class Snapshot(Timed):
    on_battery: OnBattery = Field(alias="isonbattery")
    percent: Number = Field(alias="chargepercent")


class Situation(Timed):
    on_battery: OnBattery = Field(alias="isonbattery")
    percent: Number | None = Field(default=None, alias="batterypercent")
    intent: Annotated[str, PlainValidator(_named(INTENTS))] = Field(default="Unknown", alias="userintent")
    workload: Annotated[str, PlainValidator(_named(WORKLOADS))] = Field(
        default="Unknown", alias="workloadtype"
    )


class Behaviour(Situation):
    cpu_temp: Number | None = Field(default=None, alias="cputemp")
    gpu_temp: Number | None = Field(default=None, alias="gputemp")
    actions: int = Field(default=0, ge=0, le=10**6, alias="actionsexecuted")


class Override(Situation):
    control: ControlName
    suggested: Value = Field(default=None, alias="agentsuggestion")
    chosen: Value = Field(default=None, alias="userpreference")


class Favourite(Lenient):
    value: Value = None
    occurrences: Count = 0


class ControlPreferences(Lenient):
    confidence: Number = Field(default=1, ge=0, le=1)
    by_context: dict[ControlName, Favourite] = Field(default_factory=dict, alias="preferencesbycontext")


class Preferences(Lenient):
    overrides: list[Override] = Field(default_factory=list, alias="overridehistory")
    learned: dict[ControlName, ControlPreferences] = Field(default_factory=dict, alias="learnedpreferences")


class Statistics(Lenient):
    cycles: Count = Field(alias="totalcycles")
    actions: Count = Field(default=0, alias="totalactions")
    conflicts: Count = Field(default=0, alias="totalconflicts")
    first_start: Timestamp = Field(alias="firststart")
    uptime_seconds: Annotated[float, PlainValidator(_seconds)] = Field(default=0, alias="totaluptime")
