"""A campaign's settings as they are typed in a command or posted as JSON."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from pydantic import Field

from bot.formats.documents import Flag, Lenient, Text
from domain.deals.campaign import LONGEST, MOST_DEALS
from domain.deals.money import currency_named
from domain.refusal import Refusal, TooLarge
from domain.text import storable

Typed = Mapping[str, Any]  # None for what was not given

DEFAULT_CURRENCY = "USD"
CLEAR = "none"  # empties a text that is optional
_AMOUNTS = {"budget": "budget", "min_cpm": "minimum CPM (min_cpm)", "max_cpm": "maximum CPM (max_cpm)"}
_NEEDED_TEXTS = ("name", "deliverables")


class PostedCampaign(Lenient):
    name: Text
    budget: Text
    min_cpm: Text
    max_cpm: Text
    deliverables: Text
    platform: Text = ""
    client: Text = ""
    currency: Text = ""
    creators: int = Field(default=0, ge=0, le=MOST_DEALS)
    due: Text = ""
    terms: Text = ""
    brief: Text = ""
    approve: Flag = False


def amount_of(typed: str, what: str, currency: str) -> Decimal:
    from bot.formats.deals.figures import typed_amount  # its patterns load only where deals are on

    return typed_amount(typed, what, currency)


def currency_in(typed: Typed) -> str:
    return currency_named(typed.get("currency") or DEFAULT_CURRENCY)


def read_fields(typed: Typed, currency: str) -> dict[str, Any]:
    """By the names of a campaign's fields."""
    fields: dict[str, Any] = {}
    for name, value in typed.items():
        if value is None or name == "currency":
            continue
        if name in _AMOUNTS:
            fields[name] = amount_of(value, _AMOUNTS[name], currency)
        elif name in LONGEST:
            fields[name] = _text(name, value)
        else:
            fields["planned" if name == "creators" else name] = value
    return fields


def _text(name: str, typed: str) -> str:
    text = " ".join(storable(typed).split())
    if len(text) > LONGEST[name]:
        raise TooLarge(f"The text of {name} is over the limit of {LONGEST[name]:,} characters.")
    if name in _NEEDED_TEXTS and not text:
        raise Refusal(f"The {name} cannot be empty.")
    return "" if name not in _NEEDED_TEXTS and text.lower() == CLEAR else text
