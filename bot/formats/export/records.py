"""The records of an export. They are versioned apart from the schema, and hold no internal ids.

A released version is never changed: a reader for it stays, and a new field needs a default.
"""

import datetime
from dataclasses import asdict
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, model_validator

from bot.formats.documents import Flag, Lenient, Text
from bot.formats.spans import YEAR_2000, YEAR_2200
from bot.formats.timestamps import epoch_seconds
from bot.formats.zones import is_zone
from domain.categories.model import Category, Rule
from domain.focus.breaks import UNTIL_RESUMED, Break, BreakKind
from domain.focus.days import Day
from domain.focus.intervals import USES_KEPT, Interval, Use
from domain.focus.meter import MeterRules
from domain.focus.spans import Content, Kind, Span
from domain.members import Hours, Member, Tone, Updates
from domain.time import DAY, QUARTER, SECOND, local


def _instant(value: object) -> int:
    seconds = epoch_seconds(value, "UTC")
    if not YEAR_2000 - 2 * DAY <= seconds * SECOND < YEAR_2200:
        raise ValueError("must be between the years 2000 and 2200")
    return round(seconds * SECOND)


def _on_a_quarter(at: int) -> int:
    if at % QUARTER:
        raise ValueError("must be on a quarter hour")
    return at


def _zone(name: str) -> str:
    if not is_zone(name):
        raise ValueError("must be the name of a time zone")
    return name


def iso(at: int) -> str:
    return local(at, "UTC").isoformat(timespec="milliseconds").replace("+00:00", "Z")


Instant = Annotated[int, PlainValidator(_instant), PlainSerializer(iso)]
Quarter = Annotated[Instant, AfterValidator(_on_a_quarter)]
Zone = Annotated[Text, AfterValidator(_zone)]
Minute = Annotated[int, Field(ge=0, le=1_440)]
Score = Annotated[int, Field(ge=1, le=10)]
Meter = Annotated[int, Field(ge=0, le=100)]
Seconds = Annotated[float, Field(ge=0, le=900)]
Name = Annotated[Text, Field(max_length=300)]


class Record(Lenient):
    kind_name: ClassVar[str]
    version: ClassVar[int] = 1


class SettingsRecord(Record):
    kind_name = "settings"
    started: Instant
    timezone: Zone
    day_start: int = Field(ge=0, le=23)
    goal_minutes: Minute
    working_hours: tuple[Minute, Minute]
    rest_days: list[Annotated[int, Field(ge=0, le=6)]]
    quiet_hours: tuple[Minute, Minute]
    daily_cap: int = Field(ge=0, le=96)
    persona: Name
    tone: Tone
    nickname: Text = Field(max_length=32)
    updates: Updates
    title_days: int = Field(ge=1, le=365)
    stores_titles: Flag
    just_talk: Flag = False
    uses_model: Flag = True
    channel_id: Name | None = None  # for the member to read; another installation may not have it

    @staticmethod
    def of(member: Member) -> dict[str, Any]:
        return {name: getattr(member, name) for name in _SAME_IN_MEMBER} | {
            "started": iso(member.started_at),
            "timezone": member.zone,
            "working_hours": _pair(member.working_hours),
            "quiet_hours": _pair(member.quiet_hours),
            "rest_days": sorted(member.rest_days),
            "channel_id": member.channel_id and str(member.channel_id),
        }

    def as_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAME_IN_MEMBER} | {
            "zone": self.timezone,
            "working_hours": Hours(*self.working_hours),
            "quiet_hours": Hours(*self.quiet_hours),
            "rest_days": frozenset(self.rest_days),
        }


_SAME_IN_MEMBER = (
    *("day_start", "goal_minutes", "daily_cap", "persona", "tone"),
    *("nickname", "updates", "title_days", "stores_titles", "just_talk", "uses_model"),
)


class RuleRecord(Record):
    kind_name = "rules"
    pattern: Name = Field(min_length=1)
    category: Category

    def as_rule(self) -> Rule:
        return Rule(self.pattern, self.category)


class BreakRecord(Record):
    kind_name = "breaks"
    kind: BreakKind
    start: Instant
    end: Instant | None = None

    @staticmethod
    def of(taken: Break) -> dict[str, Any]:
        end = None if taken.end == UNTIL_RESUMED else iso(taken.end)
        return {"kind": taken.kind, "start": iso(taken.start), "end": end}

    def as_break(self) -> Break:
        return Break(self.kind, self.start, self.end or UNTIL_RESUMED)


class _MeterRules(Lenient):
    pace: float = Field(gt=0, le=10)
    run_cap: float = Field(ge=1, le=10)
    harshness_bias: float = Field(ge=-10, le=10)
    angry_max: Meter
    neutral_max: Meter


class DayRecord(Record):
    kind_name = "days"
    date: datetime.date
    start: Quarter
    end: Quarter
    timezone: Zone
    working_hours: tuple[Minute, Minute]
    rest: Flag
    goal_minutes: Minute
    meter_rules: _MeterRules
    meter: Meter
    titles_gone: Flag
    recorded_meter: Meter | None = None

    @model_validator(mode="after")
    def _on_its_date(self) -> Self:
        near = abs(local(self.start, "UTC").date() - self.date).days <= 2
        if not (near and 0 < self.end - self.start <= 4 * DAY):
            raise ValueError("must start on its date and end after it starts")
        return self

    @staticmethod
    def of(day: Day) -> dict[str, Any]:
        return {
            "date": day.date.isoformat(),
            "start": iso(day.start),
            "end": iso(day.end),
            "timezone": day.zone,
            "working_hours": _pair(day.working_hours),
            "meter_rules": asdict(day.meter_rules),
            **{name: getattr(day, name) for name in (*_SAME_IN_DAY, "focused_minutes", "archived")},
        }

    def as_day(self) -> Day:
        return Day(
            *(self.date, self.start, self.end, self.timezone, Hours(*self.working_hours)),
            meter_rules=MeterRules(**self.meter_rules.model_dump()),
            **{name: getattr(self, name) for name in _SAME_IN_DAY},
        )


_SAME_IN_DAY = ("rest", "goal_minutes", "meter", "titles_gone", "recorded_meter")
_TIMES = ("productive", "neutral", "distracting", "paused")
_SCORES = ("rules_score", "model_score", "import_score", "member_score", "model_input")


class _App(Lenient):
    label: Name
    category: Literal["productive", "neutral", "distracting"]
    known: Flag
    seconds: Seconds


class IntervalRecord(Record):
    kind_name = "intervals"
    start: Quarter
    productive: Seconds = 0
    neutral: Seconds = 0
    distracting: Seconds = 0
    paused: Seconds = 0
    apps: list[_App] = Field(default_factory=list, max_length=USES_KEPT)
    rules_score: Score | None = None
    model_score: Score | None = None
    import_score: Score | None = None
    member_score: Score | None = None
    model_input: Name = ""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        interval = self.as_interval()
        if interval.active > QUARTER or (interval.rules_score and not interval.counted):
            raise ValueError("must hold at most 900 seconds, and some where it has a score from the rules")
        return self

    @staticmethod
    def of(interval: Interval) -> dict[str, Any]:
        return {
            "start": iso(interval.start),
            **{name: getattr(interval, name) / SECOND for name in _TIMES},
            "apps": [
                {
                    "label": use.label,
                    "category": use.category,
                    "known": use.known,
                    "seconds": use.time / SECOND,
                }
                for use in interval.uses
            ],
            **{name: getattr(interval, name) for name in _SCORES},
        }

    def as_interval(self) -> Interval:
        return Interval(
            self.start,
            uses=tuple(
                Use(a.label, Category(a.category), a.known, round(a.seconds * SECOND)) for a in self.apps
            ),
            **{name: round(getattr(self, name) * SECOND) for name in _TIMES},
            **{name: getattr(self, name) for name in _SCORES},
        )


class SpanRecord(Record):
    kind_name = "spans"
    start: Instant
    end: Instant
    kind: Kind
    device: Name = ""
    app: Name = ""
    title: Text = Field(default="", max_length=2_000)
    url: Text = Field(default="", max_length=2_000)
    audible: Flag = False
    private: Flag = False
    label: Name = ""
    category: Literal["", "productive", "neutral", "distracting"] = ""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not 0 <= self.end - self.start <= 2 * 366 * DAY or (
            self.kind is Kind.MANUAL and not self.category
        ):
            raise ValueError("must end after it starts, and have a category where it is manual")
        return self

    @staticmethod
    def of(span: Span) -> dict[str, Any]:
        stated = {name: value for name, value in span.content._asdict().items() if value}
        return {"start": iso(span.start), "end": iso(span.end), **stated}

    def as_span(self) -> Span:
        return Span(self.start, self.end, Content(*(getattr(self, name) for name in Content._fields)))


def _pair(hours: Hours) -> list[int]:
    return [hours.start, hours.end]
