"""The body of `POST /v1/overrides`."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from bot.formats.device import When, past_instant
from bot.formats.documents import Lenient, Text, checked
from domain.habits.preferences import Choice
from domain.text import storable

LONGEST_VALUE = 500


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _value(value: Any) -> Any:
    try:
        length = len(json.dumps(value, allow_nan=False, ensure_ascii=False))
    except ValueError:
        raise ValueError("must hold only finite numbers") from None
    if length > LONGEST_VALUE:
        raise ValueError(f"is longer than the limit of {LONGEST_VALUE} characters, as JSON")
    return _cleaned(value)


def _name(name: str) -> str:
    if not name:
        raise ValueError("is empty")
    return name


Value = Annotated[Any, AfterValidator(_value)]
ContextName = Annotated[Text, Field(max_length=100)]
ControlName = Annotated[ContextName, AfterValidator(_name)]


class _Body(Lenient):
    control: ControlName
    suggested: Value = None  # null where nothing was
    chosen: Value
    context: ContextName = ""
    at: When = None


def read_override(document: object, zone: str, now: int) -> Choice:
    """Its context is empty where the sender named none."""
    body = checked(_Body, document, context=zone)
    return Choice(body.control, body.context, past_instant(body.at, now), body.suggested, body.chosen)
