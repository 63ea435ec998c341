"""Where each word of a query turns up in one member's memories."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from domain.recall import forms, lexicon
from domain.recall.query import Query
from domain.recall.words import ASKED, SPEAKER, is_unspaced

MOST_GUESSES = 30


class Vocabulary(Protocol):
    def starting_with(self, prefix: str) -> Iterable[str]: ...
    def holders(self, term: str) -> Iterable[int]: ...


@dataclass
class Match:
    """By the memory's id: how closely it has the word, from 0 to 1."""

    word: str
    stated: dict[int, float] = field(default_factory=dict)
    asked: dict[int, float] = field(default_factory=dict)
    spoken_by: dict[int, float] = field(default_factory=dict)

    def closeness(self, memory_id: int) -> float:
        return max(where.get(memory_id, 0) for where in (self.stated, self.asked, self.spoken_by))

    @property
    def holders(self) -> set[int]:
        return {*self.stated, *self.asked, *self.spoken_by}


def find(query: Query, vocabulary: Vocabulary) -> list[Match]:
    return [_match(word, vocabulary) for word in query.words]


def _match(word: str, vocabulary: Vocabulary) -> Match:
    terms: dict[str, float] = {}
    for relative, worth in forms.relatives(word).items():
        for term, closeness in _like(relative, forms.root(relative), forms.resemblance, vocabulary):
            if relative == word or closeness >= forms.OTHER_FORM:
                terms[term] = max(terms.get(term, 0), worth * closeness)
    if not is_unspaced(word) and max(terms.values(), default=0) < forms.SAME_ROOT:
        terms |= sorted(_like(word, word[:1], forms.guess, vocabulary))[:MOST_GUESSES]
    match = Match(word)
    for term, closeness in sorted(terms.items(), key=lambda item: item[1]):  # the closest is written last
        where = {ASKED: match.asked, SPEAKER: match.spoken_by}.get(term[-1], match.stated)
        where.update(dict.fromkeys(vocabulary.holders(term), closeness))
    return match


def _like(
    word: str, prefix: str, compare: Callable[[str, str], float], vocabulary: Vocabulary
) -> Iterator[tuple[str, float]]:
    for term in vocabulary.starting_with(prefix):
        other = term.rstrip(ASKED + SPEAKER)
        if (other == word or other not in forms.listed(lexicon.STOP_WORDS)) and (
            found := compare(word, other)
        ):
            yield term, found
