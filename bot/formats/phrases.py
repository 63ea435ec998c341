"""Reads the built-in phrasebook from the YAML files in `phrasebook/`."""

import functools
import re
import sys
from collections import defaultdict
from importlib import resources

import yaml

from domain.chat.meaning import Intent
from domain.chat.patterns import Patterns
from domain.chat.phrases import Phrases, Weights
from domain.chat.spelling import Speller, fold

# The base loader keeps every scalar a string, so that `no` and `on` stay words.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@functools.cache
def built_in_phrases() -> Phrases:
    intent_sections = read_sections("intents")
    intents = patterns_of(intent_sections)
    attitudes = patterns_of(read_sections("attitudes") | read_sections("sentiment"))
    gravity = patterns_of(read_sections("gravity"))
    small_talk = patterns_of(read_sections("small_talk"))
    symbols = intents.symbols | attitudes.symbols | gravity.symbols | small_talk.symbols
    classes_of_word, compounds = _classes(read_sections("classes"), symbols)
    spelling = read_sections("spelling")
    ordinary = spelling.pop("as_written")
    exact = gravity.symbols.difference(intents.symbols, attitudes.symbols, spelling.pop("worth_mending"))
    rewrites = {typed: tuple(plain.split()) for plain, forms in spelling.items() for typed in forms}
    words = {word for word in symbols | compounds.symbols if word[0] != "@" and "_" not in word}
    return Phrases(
        speller=Speller(words.union(classes_of_word, ordinary), rewrites, exact),
        classes_of_word=classes_of_word,
        compounds=compounds,
        intents=intents,
        precedence=tuple(Intent(name) for name in intent_sections if name.upper() in Intent.__members__),
        small_talk=small_talk,
        attitudes=attitudes,
        gravity=gravity,
        weights=_weights(),
        foreign_self_harm=tuple(
            phrase for language in read_sections("other_languages").values() for phrase in language
        ),
    )


def read_sections(name: str, folder: str = "phrasebook") -> dict[str, list[str]]:
    """Entries are comma-separated text, which loads many times faster than YAML sequences."""
    return {
        section: [sys.intern(entry) for item in re.split("[,\n]", fold(entries)) if (entry := item.strip())]
        for section, entries in _read(name, folder).items()
    }


def _read(name: str, folder: str = "phrasebook") -> dict[str, str]:
    text = (resources.files("bot.formats") / folder / f"{name}.yaml").read_text(encoding="utf-8")
    sections: dict[str, str] = yaml.load(text, _LOADER)
    return sections


def _weights() -> Weights:
    rows = map(str.split, _read("weights")["weights"].splitlines())
    number = functools.cache(int)  # a few hundred values, each held once
    return {feature: tuple(map(number, weights)) for feature, *weights in rows}


def patterns_of(sections: dict[str, list[str]]) -> Patterns:
    patterns = Patterns()
    for label, entries in sections.items():
        for entry in entries:
            patterns.add(entry, label)
    patterns.finish()
    return patterns


def _classes(sections: dict[str, list[str]], symbols: set[str]) -> tuple[dict[str, frozenset[str]], Patterns]:
    names: defaultdict[str, set[str]] = defaultdict(set)
    compounds = {
        symbol: [symbol.replace("_", " ")] for symbol in symbols if "_" in symbol and symbol[0] != "@"
    }
    for name, members in sections.items():
        for member in members:
            if " " in member:
                compounds.setdefault(f"@{name}", []).append(member)
            else:
                names[member].add(f"@{name}")
    # Hundreds of words have the same classes, and share one set.
    shared: dict[frozenset[str], frozenset[str]] = {}
    by_word = {word: shared.setdefault(frozenset(each), frozenset(each)) for word, each in names.items()}
    return by_word, patterns_of(compounds)
