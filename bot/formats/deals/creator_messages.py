"""Reads what a creator writes in a deal's thread, without a model."""

import re
from decimal import Decimal

from domain.deals.meaning import Move, Reading, Table, Topic
from domain.deals.money import rounded
from domain.deals.numerals import values_of

_CUES = {
    Move.WANTS_PERSON: r"\b(human|person|manager)\b",
    Move.LEGAL: r"\b(exclusiv\w+|rights|contract)\b",
    Move.DECLINE: r"\b(no thanks|not interested|pass)\b",
}


def read_message(text: str, table: Table) -> Reading:
    plain = text.lower()
    for move, cue in _CUES.items():
        if re.search(cue, plain):
            return Reading(move)
    if len(amounts := amounts_in(text)) == 1:
        return Reading(Move.ASK, rounded(amounts[0], table.currency))
    if re.search(r"\b(deal|yes|sounds good)\b", plain):
        return Reading(Move.ACCEPT)
    return Reading(Move.QUESTION, topics=(Topic.OTHER,)) if "?" in text else Reading(Move.UNCLEAR)


def amounts_in(text: str) -> list[Decimal]:
    """Every figure that could be money."""
    found = re.findall(r"(\d[\d,.]{0,14}\d|\d)(k?)", text.lower())
    return [value * (1000 if k else 1) for digits, k in found for value in values_of(digits)[:1]]
