"""Reads what a creator writes in a deal's thread, without a model."""

import functools
from decimal import Decimal

from bot.formats.deals.phrasebook import deal_phrases
from domain.deals.meaning import Reading, Table
from domain.deals.reading.message import Message
from domain.deals.reading.moves import reading_of
from domain.deals.reading.tokens import Unit, without_quotes


def read_message(text: str, table: Table) -> Reading:
    return reading_of(Message(without_quotes(text), deal_phrases()), _deliverables(table.deliverables), table)


@functools.lru_cache(maxsize=16)
def _deliverables(text: str) -> Message:
    return Message(text, deal_phrases())


def amounts_in(text: str) -> list[Decimal]:
    """Every figure that could be money, in order and in quoted lines too.

    Left out are dates, times, percentages, multiples, and bare counts of something named ("30 days").
    """
    message = Message(text, deal_phrases())
    counts = message.places("not_money")
    return [
        value
        for at, figure in message.figures()
        if figure.unit is Unit.PLAIN and (figure.currencies or at not in counts)
        for value in figure.values[:1]
    ]
