"""Takes devices' reports, and says when a battery deserves a word."""

from collections.abc import Sequence
from typing import Any

from bot.services.call import Call
from bot.services.habits.context import device_in_use
from domain.focus.breaks import BreakKind
from domain.habits.battery import (
    DEVICES_KEPT,
    FRESH_FOR,
    REPORTS_KEPT,
    Concern,
    Report,
    Why,
    concern_of,
    estimate,
    present_discharge,
)
from domain.time import local
from storage.focus import breaks
from storage.habits import devices


def take_report(call: Call, read: Report) -> dict[str, Any]:
    """Reports may come in any order. One for the same device and instant replaces the first."""
    at_the_time = breaks.overlapping(call.db, call.user_id, read.at, read.at + 1)
    if any(taken.kind is BreakKind.UNCOLLECTED for taken in at_the_time):
        return {"accepted": 0}
    keep_reports(call, [read])
    return {"accepted": 1}


def keep_reports(call: Call, reports: Sequence[Report]) -> None:
    for report in reports:
        devices.save(call.db, call.member.id, report)
    heard = {report.device for report in reports}
    for place, device in enumerate(devices.of_member(call.db, call.user_id)):
        if place >= DEVICES_KEPT:
            devices.remove(call.db, call.user_id, device.name)
        elif device.name in heard:
            _rearm_warning(call, device)
            devices.trim_reports(call.db, call.user_id, device.name, REPORTS_KEPT)


def any_unplugged(call: Call) -> bool:
    """A quick look, without which there is no concern."""
    newest = (
        devices.last_report(call.db, call.user_id, d.name, d.heard_at, d.heard_at) for d in _watched(call)
    )
    return any(report and report.on_battery for report in newest)


def concern(call: Call, needed_until: int | None) -> Concern | None:
    """The most pressing one, among fresh reports of discharges that have not been warned of."""
    found = []
    in_use = device_in_use(call, call.now) if needed_until else None
    for device in _watched(call):
        reports = devices.since_unplugged(call.db, call.user_id, device.name)
        # A sprint does not need the phone in their pocket.
        needed = needed_until if in_use and in_use.device == device.name else None
        if reports and (own := concern_of(reports, call.now, needed)):
            found.append(own)
    return min(found, key=lambda each: (each.why is not Why.LOW, each.percent), default=None)


def note_warned(call: Call, concern: Concern) -> None:
    devices.set_warned(call.db, call.user_id, concern.device, concern.reported_at or call.now)


def device_as_json(call: Call) -> dict[str, Any] | None:
    """The device that was last heard from, as of that report."""
    for device in devices.of_member(call.db, call.user_id):
        if reports := devices.reports(call.db, call.user_id, device.name):
            last, known = reports[-1], estimate(reports)
            return {
                "device": last.device,
                "at": local(last.at, call.member.zone).isoformat(timespec="seconds"),
                "battery_percent": _number(last.percent),
                "on_battery": last.on_battery,
                "cpu_temp": _number(last.cpu_temp),
                "gpu_temp": _number(last.gpu_temp),
                "drain_per_hour": known and round(known.drain_per_hour, 2),
                "minutes_left": known and round(known.minutes_left),
            }
    return None


def _watched(call: Call) -> list[devices.Device]:
    known = devices.of_member(call.db, call.user_id)
    return [d for d in known if d.warned_at is None and call.now - d.heard_at <= FRESH_FOR]


def _rearm_warning(call: Call, device: devices.Device) -> None:
    """Done as reports come, because the charge that ended a discharge is trimmed away in time."""
    if device.warned_at is not None:
        since = devices.reports(call.db, call.user_id, device.name, device.warned_at)
        if len(present_discharge(since)) < len(since):
            devices.set_warned(call.db, call.user_id, device.name, None)


def _number(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value
