"""Points in time as programs, spreadsheets and people write them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import PlainValidator, ValidationInfo

from domain.text import shortened, storable

_EPOCH_SECONDS = re.compile(r"-?\d+([.,]\d+)?(e\+?\d+)?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DOTTED = re.compile(r"\d{1,2}\. ?\d{1,2}\. ?\d{2,4}")  # always day first, wherever it is used
# dateutil reads GMT+1 as POSIX does, an hour behind; everyone who writes it means ahead.
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC)\s*(?=[+-]\d)|\s*[(\[].*[)\]]$", re.IGNORECASE)
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02"))
_EXAMPLE = "such as 2026-03-04T09:15:00+01:00"


def epoch_seconds(value: object, zone: str) -> float:
    """A time without an offset is in the zone given. Raises ValueError with the end of a sentence."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = repr(value)
    if not isinstance(value, str):
        raise ValueError(f"must be a time, {_EXAMPLE}")
    text = storable(value).strip()
    if _EPOCH_SECONDS.fullmatch(text):
        return float(text.replace(",", "."))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled_out(text, zone)
    try:
        return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))).timestamp()
    except (OverflowError, ValueError):
        raise ValueError(f"must be a time, {_EXAMPLE}") from None


def _spelled_out(text: str, zone: str) -> datetime:
    from dateutil import parser  # late: nearly every sender writes ISO 8601

    shown = repr(shortened(text, 40))
    plain = _NAMED_OFFSET.sub(" ", text[:100]).upper()
    orders = [False] if _YEAR_FIRST.match(plain) else [True] if _DOTTED.match(plain) else [False, True]
    try:
        # A part that the text lacks comes from the default, so two defaults reveal it.
        readings = [
            {
                parser.parse(plain, default=default, dayfirst=day_first, tzinfos=partial(_zone_named, zone))
                for default in _DEFAULTS
            }
            for day_first in orders
        ]
    except LookupError:
        raise ValueError(
            f"has a zone name that can mean several offsets ({shown}); write one, {_EXAMPLE}"
        ) from None
    except (ArithmeticError, ValueError):
        readings = []
    if not readings or len(readings[0]) > 1:
        raise ValueError(f"must be a date with a time, {_EXAMPLE}, not {shown}")
    if readings[0] != readings[-1]:
        raise ValueError(
            f"is ambiguous: {shown} can be day first or month first; write it year first, {_EXAMPLE}"
        )
    return readings[0].pop()


def _zone_named(zone: str, name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    for month in (1, 7):  # the member's own abbreviations are not ambiguous
        there = datetime(2025, month, 15, tzinfo=UTC).astimezone(ZoneInfo(zone))
        if there.tzname() == name:
            return timezone(there.utcoffset() or timedelta())
    raise LookupError(name)


def _in_members_zone(value: object, info: ValidationInfo) -> float:
    return epoch_seconds(value, str(info.context))


# The validation context is the member's zone.
Timestamp = Annotated[float, PlainValidator(_in_members_zone)]
