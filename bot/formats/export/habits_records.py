"""The export's records of behaviour points, choices, preferences, devices and totals."""

import datetime
from typing import Annotated, Any

from pydantic import Field

from bot.formats.device import COLDEST, HOTTEST, LONGEST_NAME
from bot.formats.documents import Flag, Text
from bot.formats.export.records import Instant, Quarter, Record, Score, iso
from bot.formats.export.scope import RecordKind
from bot.formats.overrides import ControlName, Value
from domain.habits.battery import Report
from domain.habits.context import Power
from domain.habits.points import Point
from domain.habits.preferences import Choice, Learned
from domain.habits.totals import Totals
from domain.time import SECOND
from storage.habits import devices, overrides, points, preferences, totals

Count = Annotated[int, Field(ge=0, le=10**12)]
_Percent = Annotated[float, Field(ge=0, le=100)]
_Celsius = Annotated[float, Field(ge=COLDEST, le=HOTTEST)]
_Word = Annotated[Text, Field(min_length=1, max_length=40)]


class PointRecord(Record):
    kind_name = "behaviour_points"
    start: Quarter
    date: datetime.date
    hour: int = Field(ge=0, le=23)
    score: Score | None = None
    intent: _Word
    workload: _Word
    power: Power = Power.UNKNOWN
    battery: _Percent | None = None
    cpu_temp: _Celsius | None = None
    gpu_temp: _Celsius | None = None
    actions: Count = 0

    @staticmethod
    def of(point: Point) -> dict[str, Any]:
        record = point._asdict()
        date = datetime.date.fromordinal(record.pop("day"))
        return record | {"start": iso(point.start), "date": date.isoformat(), "weekday": point.weekday}

    def as_point(self) -> Point:
        return Point(self.start, self.date.toordinal(), *(getattr(self, name) for name in Point._fields[2:]))


class ChoiceRecord(Record):
    kind_name = "overrides"
    control: ControlName
    context: ControlName
    at: Instant
    suggested: Value = None
    chosen: Value
    serial: Count = 0

    @staticmethod
    def of(choice: Choice) -> dict[str, Any]:
        return vars(choice) | {"at": iso(choice.at)}

    def as_choice(self) -> Choice:
        return Choice(**dict(self))


class PreferenceRecord(Record):
    kind_name = "preferences"
    control: ControlName
    context: ControlName
    value: Value
    confidence: float = Field(ge=0.001, le=1)
    occurrences: Count
    chosen_at: Instant

    @staticmethod
    def of(learned: Learned) -> dict[str, Any]:
        return vars(learned) | {"chosen_at": iso(learned.chosen_at)}

    def as_learned(self) -> Learned:
        return Learned(**dict(self))


class ReportRecord(Record):
    kind_name = "device_reports"
    device: Text = Field(min_length=1, max_length=LONGEST_NAME)
    at: Instant
    percent: _Percent | None = None
    on_battery: Flag
    cpu_temp: _Celsius | None = None
    gpu_temp: _Celsius | None = None

    @staticmethod
    def of(report: Report) -> dict[str, Any]:
        return report._asdict() | {"at": iso(report.at)}

    def as_report(self) -> Report:
        return Report(**dict(self))


class TotalsRecord(Record):
    kind_name = "lifetime_totals"
    program: _Word
    first_start: Instant
    cycles: Count
    actions: Count
    conflicts: Count
    uptime_seconds: float = Field(ge=0, le=10**10)

    @staticmethod
    def of(counted: Totals) -> dict[str, Any]:
        record = counted._asdict()
        seconds = record.pop("uptime") / SECOND
        return record | {"first_start": iso(counted.first_start), "uptime_seconds": seconds}

    def as_totals(self) -> Totals:
        uptime = round(self.uptime_seconds * SECOND)
        return Totals(self.program, self.first_start, self.cycles, self.actions, self.conflicts, uptime)


KINDS: tuple[RecordKind, ...] = (
    RecordKind(
        "behaviour_points",
        ("behaviour_points",),
        lambda scope: map(PointRecord.of, points.between(*scope.bounds)),
        PointRecord,
    ),
    # Before the choices, which would otherwise teach the same again from a part of the evidence.
    RecordKind(
        "preferences",
        ("preferences",),
        lambda scope: map(PreferenceRecord.of, preferences.of_member(scope.db, scope.member.id)),
        PreferenceRecord,
    ),
    RecordKind(
        "overrides",
        ("overrides",),
        lambda scope: map(ChoiceRecord.of, overrides.between(*scope.bounds)),
        ChoiceRecord,
    ),
    RecordKind(
        "device_reports",
        ("device_reports",),
        lambda scope: map(ReportRecord.of, devices.between(*scope.bounds)),
        ReportRecord,
    ),
    RecordKind(
        "lifetime_totals",
        ("lifetime_totals",),
        lambda scope: map(TotalsRecord.of, totals.of_member(scope.db, scope.member)),
        TotalsRecord,
    ),
)
