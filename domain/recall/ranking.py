"""The final order of the best-scoring memories, once their text has been read."""

import itertools
import re
from collections.abc import Mapping, Sequence

from domain.memory.model import FIRST_CLARITY, Memory
from domain.recall import lexicon
from domain.recall.forms import listed
from domain.recall.query import Query
from domain.recall.timeline import Timeline
from domain.recall.words import split_speaker, words_of

USUAL_WORDS, MANY_WORDS = 20, 60
SUBSTANCE = 0.3
OF_ONESELF = 1.2
OPENING = 1.1  # news comes first
PHRASE = 1.15
HAS_THE_TIME, HAS_A_NUMBER, HAS_A_NAME = 1.4, 1.25, 1.15
CLARITY = 0.01  # for each point


def rank(
    query: Query, found: Sequence[Memory], scores: Mapping[int, float], timeline: Timeline, now: int
) -> list[Memory]:
    def worth(memory: Memory) -> tuple[float, int, int]:
        promise = _promise(query, memory, timeline.turn_of(memory.id))
        return scores[memory.id] * promise * by_clarity(memory, now), memory.at, memory.id

    return sorted(found, key=worth, reverse=True)


def with_successors(ranked: Sequence[Memory], newest: Mapping[str, Memory]) -> list[Memory]:
    """Puts the fact that holds, by topic, just above the first that it replaced."""
    ordered: dict[int, Memory] = {}
    for memory in ranked:
        if memory.superseded and (successor := newest.get(memory.topic)):
            ordered.setdefault(successor.id, successor)
        ordered.setdefault(memory.id, memory)
    return list(ordered.values())


def by_clarity(memory: Memory, now: int) -> float:
    return 1 + CLARITY * (memory.clarity_at(now) - FIRST_CLARITY)


def _promise(query: Query, memory: Memory, turn: int) -> float:
    """Whether it looks like an answer at all, and like one of the kind that is wanted."""
    _, said = split_speaker(memory.text)
    words = words_of(said)
    signs = (
        (OF_ONESELF, not listed(lexicon.FIRST_PERSON).isdisjoint(words)),
        (OPENING, turn < 3),
        (PHRASE, _shares_a_phrase(query, words)),
        (HAS_THE_TIME, query.wants_time and not listed(lexicon.TIME_WORDS).isdisjoint(words)),
        (
            HAS_A_NUMBER,
            query.wants_number and any(w.isdigit() or w in listed(lexicon.NUMBER_WORDS) for w in words),
        ),
        (HAS_A_NAME, query.wants_name and bool(re.search(r"[a-z] \"?[A-Z][a-z]{2}", said))),
    )
    # Small talk is short, and a very long text holds any word by chance.
    promise = (min(len(words) + 4, MANY_WORDS) / USUAL_WORDS) ** SUBSTANCE
    promise *= min(1, MANY_WORDS / (len(words) + 1)) ** SUBSTANCE
    for factor, shown in signs:
        promise *= factor if shown else 1
    return float(promise)


def _shares_a_phrase(query: Query, words: Sequence[str]) -> bool:
    roots = [word[:4] for word in words if word not in listed(lexicon.STOP_WORDS)]
    return not set(itertools.pairwise(word[:4] for word in query.words)).isdisjoint(itertools.pairwise(roots))
