"""What a query asks for."""

import re
from dataclasses import dataclass

from domain.recall import lexicon, periods
from domain.recall.forms import listed, stem
from domain.recall.periods import Period
from domain.recall.words import fold, is_unspaced, words_of
from domain.time import local

LONGEST_QUERY = 4_000
MOST_WORDS = 48
WEAK = 0.35

_WHEN = r"\b(?:when|how long|(?:what|which) (?:year|month|day|date|week))\b"
_HOW_MANY = r"\bhow (?:many|much|old|long|often|far)\b"
_NAME = r"\b(?:where|who|name|names|called|which|(?:what) (?:city|country|book|movie|game|band|team))\b"


@dataclass(frozen=True)
class Query:
    words: dict[str, float]  # each with its weight, which is 1 for a telling word
    periods: list[Period]
    wants_time: bool
    wants_number: bool
    wants_name: bool

    @property
    def telling(self) -> list[str]:
        return [word for word, weight in self.words.items() if weight == 1]


def read_query(text: str, now: int, zone: str) -> Query:
    text = text[:LONGEST_QUERY]
    folded = fold(text)
    named = periods.named_in(folded, local(now, zone).date(), zone)
    of_the_date = words_of(named[0].words) if named else []
    capitals = [word for word in re.findall(r"(?<=\w )\w\w+", text) if word.istitle()]
    names = frozenset(words_of(" ".join(capitals))).difference(of_the_date)
    every = words_of(text)
    # Will and May are names too, unless the whole query is written with capitals.
    kept = [w for w in every if w not in listed(lexicon.STOP_WORDS) or (w in names and len(names) < 3)]
    weights = {word: WEAK if word in of_the_date else _weight(word, len(kept)) for word in kept[:MOST_WORDS]}
    return Query(
        weights or dict.fromkeys(every[:MOST_WORDS], WEAK),
        named,
        *(bool(re.search(cue, folded)) for cue in (_WHEN, _HOW_MANY, _NAME)),
    )


def _weight(word: str, among: int) -> float:
    if is_unspaced(word):
        return WEAK if len(word) == 1 and among > 1 else 1
    return WEAK if {word, stem(word)} & listed(lexicon.WEAK_WORDS) else 1
