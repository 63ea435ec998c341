"""Reads the phrases of negotiation from the YAML files in `phrases/`, at first use."""

import functools
from collections import defaultdict

from bot.formats.phrases import patterns_of, read_sections
from domain.chat.patterns import Patterns
from domain.chat.spelling import Speller
from domain.deals.reading import numbers
from domain.deals.reading.message import Phrasebook


@functools.cache
def deal_phrases() -> Phrasebook:
    patterns = patterns_of(sections("figures") | sections("moves") | sections("topics"))
    compounds = Patterns()
    classes: defaultdict[str, list[str]] = defaultdict(list)
    for name, members in sections("classes").items():
        for member in members:
            if " " in member:
                compounds.add(member, f"@{name}")
            else:
                classes[member].append(f"@{name}")
    for symbol in sorted(patterns.symbols):
        if "_" in symbol and symbol[0] != "@":
            compounds.add(symbol.replace("_", " "), symbol)
    compounds.finish()
    words = {symbol for symbol in patterns.symbols | compounds.symbols if symbol.isalpha()}
    return Phrasebook(_speller(words.union(classes, numbers.WORDS)), dict(classes), compounds, patterns)


def sections(name: str) -> dict[str, list[str]]:
    return read_sections(name, "deals/phrases")


def _speller(words: set[str]) -> Speller:
    """Chat's spellings, and those of money on top."""
    chat, ours = read_sections("spelling"), sections("spelling")
    del chat["worth_mending"]
    as_written = ours.pop("as_written")
    ordinary = chat.pop("as_written")
    rewrites = {
        typed: tuple(plain.split())
        for plain, forms in (*chat.items(), *ours.items())
        for typed in forms
        if typed not in as_written
    }
    return Speller(words.union(ordinary, as_written), rewrites, exact=frozenset())
