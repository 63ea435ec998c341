"""Every kind of record in an export, in the order in which an import applies them."""

import itertools
from collections.abc import Iterable, Iterator

from bot.formats.export import (
    deals_records,
    habits_records,
    memory_records,
    nudges_records,
    plain_records,
    reminders_records,
    rooms_records,
    senders_records,
    world_records,
)
from bot.formats.export.mood_records import LogRecord, MoodRecord, SnapshotRecord, TurnRecord
from bot.formats.export.records import (
    BreakRecord,
    DayRecord,
    IntervalRecord,
    RuleRecord,
    SettingsRecord,
    SpanRecord,
    iso,
)
from bot.formats.export.scope import ALL_TIME, RecordKind, Scope
from bot.formats.spans import unpack
from domain.focus.intervals import reason
from domain.focus.spans import Span
from domain.time import SECOND, local
from storage import audit, chat
from storage.focus import breaks, days, intervals, rules, spans, uploads
from storage.mood import log, states
from storage.rows import readable

FORMAT = "daykeeper-export"
VERSION = 1


def _spans(scope: Scope) -> Iterator[Span]:
    """Also those that were acknowledged and are still waiting to be applied."""
    slices = readable("upload_slices", unpack, uploads.of_member(scope.db, scope.member.id))
    waiting = itertools.chain.from_iterable(slices)
    in_scope = (span for span in waiting if scope.start <= span.start < scope.end)
    return itertools.chain(spans.starting_between(*scope.bounds), in_scope)


KINDS = (
    RecordKind("settings", ("members",), lambda scope: [SettingsRecord.of(scope.member)], SettingsRecord),
    RecordKind(
        "rules", ("rules",), lambda scope: map(vars, rules.of_member(scope.db, scope.member.id)), RuleRecord
    ),
    RecordKind(
        "breaks",
        ("breaks",),
        lambda scope: map(BreakRecord.of, breaks.taken(scope.db, scope.member.id, 0, ALL_TIME)),
        BreakRecord,
    ),
    RecordKind(
        "days", ("days",), lambda scope: map(DayRecord.of, days.overlapping(*scope.bounds)), DayRecord
    ),
    RecordKind(
        "intervals",
        ("intervals",),
        lambda scope: map(IntervalRecord.of, intervals.stream(*scope.bounds)),
        IntervalRecord,
    ),
    RecordKind(
        "spans",
        ("spans", "span_packs", "upload_slices"),
        lambda scope: map(SpanRecord.of, _spans(scope)),
        SpanRecord,
    ),
    RecordKind(
        "mood",
        ("moods",),
        lambda scope: map(MoodRecord.of, filter(None, [states.get(scope.db, scope.member.id)])),
        MoodRecord,
    ),
    RecordKind(
        "mood_log", ("mood_log",), lambda scope: map(LogRecord.of, log.between(*scope.bounds)), LogRecord
    ),
    RecordKind(
        "mood_snapshots",
        ("mood_snapshots",),
        lambda scope: map(SnapshotRecord.of, states.snapshots(*scope.bounds)),
        SnapshotRecord,
    ),
    RecordKind(
        "chat", ("chat_turns",), lambda scope: map(TurnRecord.of, chat.turns(*scope.bounds)), TurnRecord
    ),
    *memory_records.KINDS,
    *reminders_records.KINDS,
    *world_records.KINDS,
    *habits_records.KINDS,
    *nudges_records.KINDS,
    *deals_records.KINDS,
    *rooms_records.KINDS,
    *senders_records.KINDS,
    plain_records.KIND,
    RecordKind(
        "actions",
        ("audit",),
        lambda scope: ({"at": iso(at), "action": action} for at, action in audit.between(*scope.bounds)),
        why_not_imported="entries of the other installation's log of commands",
    ),
)


def _wall_clock(at: int, zone: str) -> str:
    return f"{local(at, zone):%Y-%m-%d %H:%M:%S}"


def _days_sheet(scope: Scope) -> Iterator[Iterable[object]]:
    yield "date", "meter", "focused_minutes", "goal_minutes", "goal_met", "rest_day", "timezone"
    for day in days.overlapping(*scope.bounds):
        yield day.date, day.meter, day.focused_minutes, day.goal_minutes, day.goal_met, day.rest, day.zone


def _intervals_sheet(scope: Scope) -> Iterator[Iterable[object]]:
    yield (
        "start",
        "score",
        "scored_by",
        "productive_seconds",
        "neutral_seconds",
        "distracting_seconds",
        "reason",
    )
    for i in intervals.stream(*scope.bounds):
        seconds = [round(time / SECOND) for time in (i.productive, i.neutral, i.distracting)]
        yield _wall_clock(i.start, scope.member.zone), i.score, i.scored_by, *seconds, reason(i)


def _spans_sheet(scope: Scope) -> Iterator[Iterable[object]]:
    yield "start", "seconds", "kind", "device", "app", "title", "url"
    for start, end, c in _spans(scope):
        began = _wall_clock(start, scope.member.zone)
        yield began, round((end - start) / SECOND), c.kind, c.device, c.label or c.app, c.title, c.url


SHEETS = {"days": _days_sheet, "intervals": _intervals_sheet, "spans": _spans_sheet}
