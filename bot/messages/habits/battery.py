"""`/battery`."""

from collections.abc import Sequence
from typing import Any

from bot.messages import words
from bot.messages.model import Field, Message, Picture
from domain.habits.battery import FRESH_FOR, Report, estimate
from domain.text import shortened
from domain.time import DAY, HOUR, MINUTE

CHARTED = 3
_SHOWN_BACK = 12 * HOUR

NO_DEVICE = Message(
    "No device has reported yet. `daykeeper forward` sends a laptop's battery by itself, and a phone or "
    "Home Assistant can post to `/v1/device`. `/source add` gives you the address and a token."
)


def batteries(devices: Sequence[Sequence[Report]], zone: str, now: int) -> Message:
    """Each device's reports, oldest first."""
    charted = [reports for reports in devices if reports[-1].percent is not None][:CHARTED]
    description = {
        "kind": "battery",
        "version": 1,
        "zone": zone,
        "devices": [_panel(each, now) for each in charted],
    }
    alt = "; ".join(f"{shortened(each[-1].device, 40)} at {each[-1].percent:.0f}%" for each in charted)
    return Message(
        title="Battery",
        fields=tuple(Field(device_name(each[-1].device), _state(each, zone, now)) for each in devices),
        picture=Picture(description, f"Charge over the last hours: {alt}.") if charted else None,
    )


def device_name(name: str) -> str:
    return words.plain(shortened(name, 40))


def forgotten(name: str) -> Message:
    return Message(f"I forgot {device_name(name)} and its reports. It comes back if it reports again.")


def _state(reports: Sequence[Report], zone: str, now: int) -> str:
    last, known = reports[-1], estimate(reports)
    if last.percent is None:
        charge = "No battery."
    elif not last.on_battery:
        charge = f"**{last.percent:.0f}%**, plugged in."
    elif known is None:
        charge = f"**{last.percent:.0f}%**, on battery. I know its drain after 10 minutes and a drop of 5%."
    else:
        charge = f"**{last.percent:.0f}%**, draining {known.drain_per_hour:.1f}% an hour"
        left = _minutes_left(reports, now)
        charge += "." if left is None else f": about **{_roughly(left)}** left."
    heat = [
        f"{name} {degrees:.0f} °C"
        for name, degrees in (("CPU", last.cpu_temp), ("GPU", last.gpu_temp))
        if degrees is not None
    ]
    heard = f"{'As of' if now - last.at <= FRESH_FOR else 'Last heard at'} {words.moment(last.at, zone, now)}"
    return f"{charge}\n{' · '.join([*heat, heard])}"


def _minutes_left(reports: Sequence[Report], now: int) -> int | None:
    """None also for a device that has gone quiet, which may be asleep or charging by now."""
    known, age = estimate(reports), max(0, now - reports[-1].at)
    if known is None or age > FRESH_FOR:
        return None
    minutes = max(0, known.minutes_left - age / MINUTE)
    return 5 * round(minutes / 5) if minutes > 60 else round(minutes)


def _roughly(minutes: int) -> str:
    time = minutes * MINUTE
    return words.counted(round(time / DAY), "day") if time >= 2 * DAY else words.duration(time)


def _panel(reports: Sequence[Report], now: int) -> dict[str, Any]:
    last, known = reports[-1], estimate(reports)
    return {
        "name": last.device,
        "fresh": now - last.at <= FRESH_FOR,
        "drain_per_hour": known and known.drain_per_hour,
        "minutes_left": _minutes_left(reports, now),
        "readings": [
            [report.at, report.percent, report.on_battery]
            for report in reports
            if report.percent is not None and last.at - report.at <= _SHOWN_BACK
        ],
    }
