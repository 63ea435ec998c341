"""Adds imported habits. What is there already stays, so a repeat changes nothing."""

from collections.abc import Callable
from typing import Any

from bot.formats.export.habits_records import (
    ChoiceRecord,
    PointRecord,
    PreferenceRecord,
    ReportRecord,
    TotalsRecord,
)
from bot.formats.spans import FURTHEST_AHEAD
from bot.services.call import Call
from bot.services.habits.battery import keep_reports
from bot.services.habits.points import keep
from bot.services.habits.preferences import hold_caps, relearn
from domain.habits.points import completed
from domain.habits.preferences import OVERRIDES_KEPT
from domain.habits.totals import ORIGINS_KEPT, OURS, Totals, highest
from storage.habits import devices, overrides, points, preferences, totals

Records = list[dict[str, Any]]


def add_points(call: Call, records: Records) -> None:
    changed = []
    for new in (PointRecord.model_validate(record).as_point() for record in records):
        old = next(iter(points.between(call.db, call.user_id, new.start, new.start + 1)), None)
        merged = completed(old, new) if old else new
        if merged != old and new.start <= call.now:
            changed.append(merged)
    keep(call, changed)


def add_preferences(call: Call, records: Records) -> None:
    for learned in (PreferenceRecord.model_validate(record).as_learned() for record in records):
        if preferences.get(call.db, call.user_id, learned.control, learned.context) is None:
            preferences.save(call.db, call.user_id, learned)
    hold_caps(call)


def add_choices(call: Call, records: Records) -> None:
    choices = [ChoiceRecord.model_validate(record).as_choice() for record in records]
    added = {(each.control, each.context) for each in choices if overrides.add(call.db, call.user_id, each)}
    overrides.trim(call.db, call.user_id, OVERRIDES_KEPT)
    for control, context in sorted(added):
        if preferences.get(call.db, call.user_id, control, context) is None:
            relearn(call, control, context)


def add_reports(call: Call, records: Records) -> None:
    reports = [ReportRecord.model_validate(record).as_report() for record in records]
    keep_reports(
        call,
        [
            report
            for report in reports
            if report.at <= call.now + FURTHEST_AHEAD
            and not devices.last_report(call.db, call.user_id, report.device, report.at, report.at)
        ],
    )


def add_totals(call: Call, records: Records) -> None:
    """A later reading of the same counters replaces the earlier. Other counters add to ours."""
    stored = {part[:2]: part for part in totals.stored(call.db, call.user_id)}
    for new in (TotalsRecord.model_validate(record).as_totals() for record in records):
        origin = new[:2]
        if origin == (OURS, call.member.started_at):
            new = new._replace(uptime=0)  # ours follows from the log of runs
        if origin in stored or len(stored) < ORIGINS_KEPT:
            stored[origin] = highest(stored.get(origin, Totals(*origin)), new)
            totals.save(call.db, call.user_id, stored[origin])


STEPS: dict[str, Callable[[Call, Any], None]] = {
    PointRecord.kind_name: add_points,
    PreferenceRecord.kind_name: add_preferences,
    ChoiceRecord.kind_name: add_choices,
    ReportRecord.kind_name: add_reports,
    TotalsRecord.kind_name: add_totals,
}
