"""Reads Lenovo Legion Toolkit's four files, as .NET spells them, into the records of our own export."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Annotated, Any, TypeVar

from pydantic import Field, PlainValidator

from bot.core.documents import Lenient, Number, checked
from bot.core.records import Record, Step, Tally, in_batches
from bot.focus.span_formats import FURTHEST_AHEAD, Reader
from bot.habits.devices import HOTTEST, OnBattery
from bot.habits.preferences import ControlName, Value
from bot.habits.records import ChoiceRecord, Count, PointRecord, PreferenceRecord, ReportRecord, TotalsRecord
from bot.text.times import YEAR_2000, Timestamp
from domain.habits.battery import REPORTS_KEPT, DeviceReport
from domain.habits.points import IDLE, OTHER, POINTS_KEPT, LifetimeTotals, Point, power_of
from domain.habits.preferences import (
    ENOUGH_SHARE,
    ENOUGH_TIMES,
    OVERRIDES_KEPT,
    PREFERENCES_KEPT,
    Choice,
    Learned,
    identity,
)
from domain.text import storable
from domain.time import SECOND, local, quarter_of

NAME = "Lenovo Legion Toolkit"
DEVICE = "Legion"
_OUR_WORKLOADS = {
    "idle": IDLE,
    "office": "office",
    "lightproductivity": "office",
    "heavyproductivity": "productive",
    "aiworkload": "code",
    "gaming": "games",
    "contentcreation": "design",
}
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


T = TypeVar("T", bound=Timed)


def recognises(keys: Set[str]) -> bool:
    in_a_list = "timestamp" in keys and bool(keys & {"chargepercent", "userintent", "hourofday"})
    return in_a_list or bool(keys & {"totalcycles", "overridehistory", "learnedpreferences"})


def read(documents: Sequence[tuple[str, object]], reader: Reader, tally: Tally) -> Iterator[Step]:
    for name, document in documents:
        if isinstance(document, list):
            yield from _history(name, document, reader, tally)
        elif isinstance(document, dict) and "totalcycles" in document:
            counted = _totals(checked(Statistics, document, name, reader.zone), reader, tally)
            yield from _steps(TotalsRecord, "sets of lifetime totals", list(counted), 1, tally)
        else:
            yield from _preferences(checked(Preferences, document, name, reader.zone), reader, tally)


def _history(name: str, items: list[Any], reader: Reader, tally: Tally) -> Iterator[Step]:
    def entries(model: type[T]) -> list[tuple[int, T]]:
        return _in_order(
            (checked(model, item, f"{name}[{n}]", reader.zone) for n, item in enumerate(items)), reader, tally
        )

    if "chargepercent" in {key.strip().lower() for key in items[0]}:
        reports = {
            at: DeviceReport(DEVICE, at, each.percent, each.on_battery) for at, each in entries(Snapshot)
        }
        possible = [report for report in reports.values() if _percent(report.percent) is not None]
        tally.left_out["battery reports that are not from 0 to 100%"] += len(reports) - len(possible)
        yield from _steps(ReportRecord, "battery reports", possible, REPORTS_KEPT, tally)
    else:
        points = list(_points(entries(Behaviour), reader.zone, tally))
        yield from _steps(PointRecord, "behaviour points", points, POINTS_KEPT, tally)


def _points(entries: Iterable[tuple[int, Behaviour]], zone: str, tally: Tally) -> Iterable[Point]:
    """It records far more often than we do. A quarter hour takes its last entry, and all of its actions."""
    points: dict[int, Point] = {}
    for at, entry in entries:
        start, percent = quarter_of(at), _percent(entry.percent)
        moment, earlier = local(start, zone), points.get(start)
        tally.left_out["earlier behaviour entries of a quarter hour that has several"] += earlier is not None
        points[start] = Point(
            *(start, moment.toordinal(), moment.hour, None, entry.intent),
            _OUR_WORKLOADS.get(entry.workload.lower(), OTHER),
            power_of(entry.on_battery, percent),
            percent,
            _celsius(entry.cpu_temp),
            _celsius(entry.gpu_temp),
            entry.actions + (earlier.actions if earlier else 0),
        )
    return points.values()


def _preferences(file: Preferences, reader: Reader, tally: Tally) -> Iterator[Step]:
    choices = list(_choices(_in_order(file.overrides, reader, tally), tally))
    in_context = Counter((each.control, each.context) for each in choices)
    alike = Counter((each.control, each.context, identity(each.chosen)) for each in choices)
    learned = []
    for control, known in file.learned.items():
        for context, favourite in known.by_context.items():
            # Its confidence is one figure for all of a control's contexts. The history knows better.
            times = alike[control, context, identity(favourite.value)]
            share = times / in_context[control, context] if times >= ENOUGH_TIMES else known.confidence
            if favourite.value is None or favourite.occurrences < ENOUGH_TIMES or share < ENOUGH_SHARE:
                tally.left_out["preferences that were chosen too seldom to count as learned"] += 1
            else:
                learned.append(
                    Learned(control, context, favourite.value, share, favourite.occurrences, reader.now)
                )
    yield from _steps(PreferenceRecord, "learned preferences", learned, PREFERENCES_KEPT, tally)
    yield from _steps(ChoiceRecord, "overrides", choices, OVERRIDES_KEPT, tally)


def _choices(entries: Iterable[tuple[int, Override]], tally: Tally) -> Iterator[Choice]:
    serials: Counter[tuple[str, str, int]] = Counter()
    for at, entry in entries:
        if entry.chosen is None:
            tally.left_out["overrides without a value"] += 1
            continue
        key = (entry.control, _context(entry), at)
        yield Choice(*key, entry.suggested, entry.chosen, serials[key])
        serials[key] += 1


def _context(entry: Situation) -> str:
    """In its own words, which its learned preferences use too."""
    return f"{power_of(entry.on_battery, _percent(entry.percent))}_{entry.intent}_{entry.workload}"


def _totals(file: Statistics, reader: Reader, tally: Tally) -> Iterator[LifetimeTotals]:
    if _is_possible(file.first_start, reader):
        first_start, uptime = round(file.first_start * SECOND), round(file.uptime_seconds * SECOND)
        yield LifetimeTotals(
            NAME, first_start, file.cycles, file.actions, file.conflicts, min(uptime, reader.now)
        )
    else:
        tally.left_out["sets of totals without a possible first start"] += 1


def _in_order(entries: Iterable[T], reader: Reader, tally: Tally) -> list[tuple[int, T]]:
    kept = []
    for entry in entries:
        if _is_possible(entry.timestamp, reader):
            kept.append((round(entry.timestamp * SECOND), entry))
        else:
            tally.left_out["entries with an impossible time"] += 1
    return sorted(kept, key=lambda pair: pair[0])


def _steps(kind: type[Record[Any]], what: str, records: list[Any], cap: int, tally: Tally) -> Iterator[Step]:
    """The newest come last."""
    tally.taken[what] += min(len(records), cap)
    tally.left_out[f"{what} beyond the newest {cap:,}"] += max(0, len(records) - cap)
    return (Step(kind.kind_name, batch) for batch in in_batches(map(kind.dump, records[-cap:])))


def _is_possible(seconds: float, reader: Reader) -> bool:
    return YEAR_2000 <= seconds * SECOND <= reader.now + FURTHEST_AHEAD


def _percent(percent: float | None) -> float | None:
    return percent if percent is not None and 0 <= percent <= 100 else None


def _celsius(degrees: float | None) -> float | None:
    return degrees if degrees and 0 < degrees <= HOTTEST else None  # 0 or -1 where it has no sensor
