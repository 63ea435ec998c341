"""The phrasebook: everything that understanding knows about words."""

from dataclasses import dataclass

from domain.chat.meaning import Intent
from domain.chat.patterns import Patterns
from domain.chat.spelling import Speller

# For each feature of a message, what it adds to each kind of `leaning.Kind`, in hundredths.
Weights = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Phrases:
    speller: Speller
    classes_of_word: dict[str, frozenset[str]]
    # Class members and choices of several words.
    compounds: Patterns
    intents: Patterns
    # Of several intents in one message, the earliest here wins.
    precedence: tuple[Intent, ...]
    small_talk: Patterns
    attitudes: Patterns
    gravity: Patterns
    weights: Weights
    # Looked for as plain text, since many scripts have no spaces.
    foreign_self_harm: tuple[str, ...]
