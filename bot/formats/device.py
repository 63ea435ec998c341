"""The body of `POST /v1/device`, as computers, phones and Home Assistant send it."""

import re
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from bot.formats.documents import Lenient, Number, Text, checked
from bot.formats.spans import FURTHEST_AHEAD, YEAR_2000
from bot.formats.timestamps import Timestamp
from domain.habits.battery import Report
from domain.refusal import OutOfRange, Refusal
from domain.text import shortened, storable
from domain.time import SECOND

UNNAMED = "device"
LONGEST_NAME = 100
COLDEST, HOTTEST = -60, 150

_NO_READING = {"", "unknown", "unavailable", "none", "null", "n/a"}
_UNPLUGGED = {"true", "1", "yes", "on", "discharging", "not charging", "unplugged", "battery", "on battery"}
_PLUGGED_IN = {"false", "0", "no", "off", "charging", "full", "charged", "plugged", "plugged in", "ac"}
_DEGREES = re.compile(r"(.*?)[\s°º]{0,3}([cf]?)", re.IGNORECASE | re.DOTALL)
_PLACE = re.compile(r"(?!Etc/)[A-Z][a-z]{1,20}(/[A-Z][A-Za-z_-]{1,30}){1,2}")


def is_no_reading(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in _NO_READING


def _check_reading(value: object) -> None:
    if is_no_reading(value):
        raise ValueError(f'is "{str(value).strip()}", which is no reading; send a report once there is one')


def _without_sign(value: object) -> object:
    _check_reading(value)
    return value.strip().removesuffix("%") if isinstance(value, str) else value


def _possible_percent(percent: float) -> float:
    if not 0 <= percent <= 100:
        raise ValueError(f"must be from 0 to 100, not {percent:g}")
    return percent


def _on_battery(value: object) -> bool:
    _check_reading(value)
    state = " ".join(re.split(r"[\s_-]+", str(value).strip().lower())).removesuffix(".0")
    if state not in _UNPLUGGED | _PLUGGED_IN:
        raise ValueError(
            "must be true, false, or a state such as Charging, Not Charging, Discharging or Full, "
            f"not {shortened(storable(str(value)), 40)!r}"
        )
    return state in _UNPLUGGED


def _celsius(value: object) -> float | None:
    """A missing temperature does not cost the report its battery."""
    if value is None or is_no_reading(value):
        return None
    match = _DEGREES.fullmatch(str(value).strip()[:40])
    try:
        degrees = float(match[1].replace(",", ".").replace("−", "-") if match else "")
    except ValueError:
        raise ValueError("must be a number of degrees Celsius") from None
    if match and match[2].lower() == "f":
        degrees = round((degrees - 32) / 1.8, 1)
    if not COLDEST <= degrees <= HOTTEST:
        raise ValueError(f"must be from {COLDEST} to {HOTTEST} degrees Celsius, not {degrees:g}")
    return degrees


Percent = Annotated[Number, BeforeValidator(_without_sign), AfterValidator(_possible_percent)]
OnBattery = Annotated[bool, PlainValidator(_on_battery)]
Celsius = Annotated[float | None, PlainValidator(_celsius)]
When = Annotated[Timestamp | None, BeforeValidator(lambda value: None if is_no_reading(value) else value)]


class _Body(Lenient):
    battery_percent: Percent | None = None
    on_battery: OnBattery | None = None
    at: When = None
    device: Text = Field(default="", max_length=LONGEST_NAME)
    cpu_temp: Celsius = None
    gpu_temp: Celsius = None


def read_device(document: object, zone: str, now: int) -> Report:
    body = checked(_Body, document, context=zone)
    battery = {"battery_percent": body.battery_percent, "on_battery": body.on_battery}
    missing = [name for name, value in battery.items() if value is None]
    only_temperatures = len(missing) == 2 and (body.cpu_temp, body.gpu_temp) != (None, None)
    if missing and not only_temperatures:
        raise Refusal(f"{missing[0]} is missing.")
    name = " ".join(body.device.split()) or UNNAMED
    at = past_instant(body.at, now)
    return Report(name, at, body.battery_percent, bool(body.on_battery), body.cpu_temp, body.gpu_temp)


def zone_in(document: object) -> str:
    """The device's own time zone, where it names a place. One that is unknown does not cost the report."""
    name = document.get("timezone") if isinstance(document, dict) else None
    try:
        return ZoneInfo(name).key if isinstance(name, str) and _PLACE.fullmatch(name) else ""
    except (LookupError, OSError, ValueError):
        return ""


def past_instant(seconds: float | None, now: int) -> int:
    if seconds is None:
        return now
    if seconds * SECOND > now + FURTHEST_AHEAD:
        hint = "epoch times are in seconds" if seconds > 1e11 else "check the sender's clock and zone"
        raise OutOfRange(f"at is more than 5 minutes ahead; {hint}.")
    if seconds * SECOND < YEAR_2000:
        raise OutOfRange("at is before the year 2000; check the sender's clock.")
    return round(seconds * SECOND)
