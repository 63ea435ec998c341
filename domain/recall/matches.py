"""Where each word of a query turns up in one member's memories."""

from collections.abc import Callable, Iterable, Iterator, KeysView
from dataclasses import dataclass, field
from typing import Protocol

from domain.recall import forms, lexicon
from domain.recall.words import ADDRESSED, ASKED, ENDINGS, SPEAKER, is_unspaced

MOST_GUESSES = 30


class Vocabulary(Protocol):
    def starting_with(self, prefix: str) -> Iterable[str]: ...
    def holders(self, term: str) -> Iterable[int]: ...


@dataclass
class Match:
    """By the memory's id: how closely it has the word, from 0 to 1."""

    word: str
    closeness: dict[int, float] = field(default_factory=dict)  # the best of the next three
    stated: dict[int, float] = field(default_factory=dict)
    asked: dict[int, float] = field(default_factory=dict)
    spoken_by: dict[int, float] = field(default_factory=dict)
    addressed: set[int] = field(default_factory=set)

    @property
    def holders(self) -> KeysView[int]:
        return self.closeness.keys()


def closely(word: str, vocabulary: Vocabulary) -> Match:
    """The word itself, in any of its forms."""
    return _match(word, _terms(word, forms.CLOSE, vocabulary), vocabulary)


def loosely(word: str, vocabulary: Vocabulary) -> Match:
    """Also words of like meaning and, where no memory has this one, what may have been meant."""
    terms = _terms(word, 0, vocabulary)
    if not is_unspaced(word) and max(terms.values(), default=0) < forms.SAME_ROOT:
        terms |= sorted(_like(word, word[:1], forms.guess, vocabulary))[:MOST_GUESSES]
    return _match(word, terms, vocabulary)


def _terms(word: str, least: float, vocabulary: Vocabulary) -> dict[str, float]:
    terms: dict[str, float] = {}
    for relative, worth in forms.relatives(word).items():
        if worth >= least:
            for term, closeness in _like(relative, forms.root(relative), forms.resemblance, vocabulary):
                if closeness >= (least if relative == word else forms.CLOSE):
                    terms[term] = max(terms.get(term, 0), worth * closeness)
    return terms


def _match(word: str, terms: dict[str, float], vocabulary: Vocabulary) -> Match:
    match = Match(word, addressed=set(vocabulary.holders(word + ADDRESSED)))
    for term, closeness in sorted(terms.items(), key=lambda item: item[1]):  # the closest is written last
        where = {ASKED: match.asked, SPEAKER: match.spoken_by}.get(term[-1], match.stated)
        where |= (holders := dict.fromkeys(vocabulary.holders(term), closeness))
        match.closeness |= holders
    return match


def _like(
    word: str, prefix: str, compare: Callable[[str, str], float], vocabulary: Vocabulary
) -> Iterator[tuple[str, float]]:
    for term in vocabulary.starting_with(prefix):
        if term.endswith(ADDRESSED):
            continue
        other = term.rstrip("".join(ENDINGS))
        if (other == word or other not in forms.listed(lexicon.STOP_WORDS)) and (
            found := compare(word, other)
        ):
            yield term, found
