"""The body of `POST /v1/phone`: one report, or a list of them."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from bot.formats.device import When
from bot.formats.documents import Lenient, Text, checked, parse_json
from bot.formats.spans import Reader
from domain.focus.spans import Content, Kind, Span
from domain.refusal import Refusal, TooLarge
from domain.time import SECOND

MOST_EVENTS = 1_000
_FORM = re.compile(rb"\w+=")
_EVENTS = {"opened": Kind.OPENED, "open": Kind.OPENED, "closed": Kind.CLOSED, "close": Kind.CLOSED}
# What Home Assistant's sensors and templates give where they have no value.
_NO_APP = {"unknown", "unavailable", "none"}


class _Event(Lenient):
    event: Text
    app: Text = ""
    at: When = None
    device: Text = ""


class _Batch(Lenient):
    events: list[Any] | None = None


@dataclass(frozen=True)
class PhoneEvents:
    marks: list[Span]
    passed_over: list[str]  # why


def read_phone_body(body: bytes, reader: Reader, device: str) -> PhoneEvents:
    """A form is easier than JSON in some automation apps, and needs no quoting of an app's name."""
    document = dict(parse_qsl(body.decode(errors="replace"))) if _FORM.match(body) else parse_json(body)
    return read_phone(document, reader, device)


def read_phone(document: object, reader: Reader, device: str) -> PhoneEvents:
    """`device` stands in where a report names none, so that two phones do not close each other's apps."""
    listed = document if isinstance(document, list) else checked(_Batch, document).events
    if listed and len(listed) > MOST_EVENTS:
        raise TooLarge(f"{len(listed):,} events are over the limit of {MOST_EVENTS:,} a request.")
    found = PhoneEvents([], [])
    if listed is None:
        _read_into(found, document, "", reader, device)
    for index, item in enumerate(listed or ()):
        try:
            _read_into(found, item, f"events[{index}]", reader, device)
        except Refusal as refusal:  # a phone that keeps what was refused would send it for ever
            found.passed_over.append(str(refusal))
    return found


def _read_into(found: PhoneEvents, item: object, where: str, reader: Reader, device: str) -> None:
    given = checked(_Event, item, where, reader.zone)
    kind = _EVENTS.get(given.event.lower())
    if kind is None:
        found.passed_over.append(f'{where}.event must be "opened" or "closed".'.lstrip("."))
    elif kind is Kind.OPENED and not given.app:
        raise Refusal(f"{where}.app is missing.".lstrip("."))
    elif given.app.lower() not in _NO_APP:
        at = reader.now / SECOND if given.at is None else given.at
        content = Content(kind, given.device or device, given.app)
        found.marks.append(reader.span(where or "The event", at, 0, content))
