"""Cuts text of any script into the terms that the index holds, and relates a word to its other forms.

Terms are not stemmed, which keeps saving cheap: a query looks for its words' other forms in the index.
"""

import functools
import re
import unicodedata
from collections import defaultdict

from domain.memory import lexicon

# Raise the number with any change to what `terms_of` returns. The index is then built anew.
VERSION = f"2 {unicodedata.unidata_version}"

# A term's ending says that the word is only in a question, or is Ana in "Ana: hello" or in "Thanks, Ana!"
ASKED, SPEAKER, ADDRESSED = ENDINGS = "?", ":", "@"
MAX_WORD = 40

_SYLLABLES = "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"  # Han and Hangul: one may be a word
_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc"  # Thai, Lao, Burmese, Khmer, kana
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # of Indian scripts; \w leaves them out
_EMOJI = "\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u00ad\u200d]"
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك"}
    | {"’": "'", "؟": "?", "。": ". "}
)
_ARABIC_ARTICLE = r"\b(?:[وفبك]?ال|لل)(?=\w{2})"
_ENDING = re.compile(r"'(?:s|d|m|ll|re|ve)\b")
_NEGATION = re.compile(r"n't\b")
_ASCII_WORD = re.compile(rf"[a-z0-9]{{1,{MAX_WORD}}}")
_SENTENCE_END = re.compile(r"([.!?\n])")
_SPEAKER = re.compile(
    r"(?:[\[(][^\])\n]{1,40}[\])] ?)?"  # perhaps a time in brackets
    r"([^\W\d_][\w.'-]{0,24}(?: [\w.'-]{1,24}){0,2}?)(?: said[,:]|:) "
)
_ADDRESSED = re.compile(r"(?:^|, |\b(?:Hi|Hey|Hello|Morning|Thanks|Oh|Wow|Congrats) )([A-Z][a-z]+)[!,.?]")
_ADDRESSED_WITHIN = 300  # characters

# How much a term counts as a word of the query.
SAME, OTHER_FORM, SAME_ROOT, MISSPELT, ALIKE, OF_THE_KIND = 1.0, 0.9, 0.6, 0.6, 0.5, 0.45
CLOSE = 0.8  # from here up, it is the word itself in some form


# Cutting text into terms


def fold(text: str) -> str:
    """Removes case and accents, and Arabic's attached articles."""
    if text.isascii():
        return text.lower()
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text).casefold())
    return re.sub(_ARABIC_ARTICLE, "", unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS))


def words_of(text: str) -> list[str]:
    return _words(fold(text))


def named_words(about: str) -> set[str]:
    """Returns the words by which somebody names a note or a reminder, without articles."""
    return set(re.findall(r"\w+", about.casefold())) - {"my", "the", "a", "an", "that", "i"}


def terms_of(text: str) -> set[str]:
    """Returns a memory's terms for the index, with the `ENDINGS` that mark questions and names."""
    speaker, said = split_speaker(text)
    stated: set[str] = set()
    asked: set[str] = set()
    folded = fold(said)
    pieces = [*_SENTENCE_END.split(folded), ""] if "?" in folded else [folded, ""]
    for sentence, end in zip(pieces[::2], pieces[1::2], strict=True):
        (asked if end == "?" else stated).update(_words(sentence))
    addressed = _ADDRESSED.findall(said, 0, _ADDRESSED_WITHIN)
    return stated.union(
        [word + ASKED for word in asked - stated],
        [word + SPEAKER for word in words_of(speaker)],
        [name.lower() + ADDRESSED for name in addressed],
    )


def split_speaker(text: str) -> tuple[str, str]:
    """Splits "Ana: hello" into the speaker and what they said. The speaker is empty if there is none."""
    found = _SPEAKER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def is_unspaced(word: str) -> bool:
    """True for a piece of a script that does not mark where its words end."""
    return not word.isascii() and bool(re.match(f"[{_SYLLABLES}{_LETTERS}]", word))


def _words(folded: str) -> list[str]:
    if "'" in folded:
        folded = _NEGATION.sub("nt", _ENDING.sub("", folded))
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    words: list[str] = []
    for unspaced, word in _any_word().findall(folded):
        words += _character_pairs(unspaced) if unspaced else [word]
    return words


def _character_pairs(run: str) -> list[str]:
    """Every pair of characters, so that any word in the run is found without a dictionary."""
    pairs = [run[start : start + 2] for start in range(len(run) - 1)]
    return pairs + re.findall(f"[{_SYLLABLES}]", run) or [run]


@functools.cache
def _any_word() -> re.Pattern[str]:
    unspaced = _SYLLABLES + _LETTERS
    return re.compile(rf"([{unspaced}]+)|((?:[^\W_{unspaced}]|[{_VOWEL_SIGNS}]){{1,{MAX_WORD}}}|[{_EMOJI}])")


# Relating words to each other


@functools.lru_cache(maxsize=2_048)
def stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    import snowballstemmer  # type: ignore[import-untyped]

    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer cannot be shared by threads


@functools.cache
def listed(words: str) -> frozenset[str]:
    """Returns one of the lexicon's lists as a set."""
    return frozenset(words.split())


def base(word: str) -> str:
    """Returns a stem that all forms of a word share, the irregular ones too."""
    return stem(_relations()[0].get(stem(word), [word])[0])


def relatives(word: str) -> dict[str, float]:
    """Returns the word, its irregular forms and words of like meaning, each with how much it counts."""
    forms, meanings = _relations()
    found: dict[str, float] = {}
    own = forms.get(stem(word), [word])
    for form in own:
        for other, worth in meanings.get(stem(form), {}).items():
            found |= dict.fromkeys(forms.get(stem(other), [other]), worth)
    return found | dict.fromkeys(own, OTHER_FORM) | {word: SAME}


def root(word: str) -> str:
    """Returns the prefix that every word which resembles this one begins with."""
    if is_unspaced(word):
        return word
    return word[: max(3, min(5, len(stem(word)) - 2))]


def resemblance(word: str, other: str) -> float:
    """Scores `other` as a form of `word`, from 0 to 1."""
    if word == other:
        return SAME
    if is_unspaced(word):
        return SAME_ROOT if other.startswith(word) else 0
    if len(word) < 3 or word.isdigit():
        return 0
    shared = _common_prefix(word, other)
    left, other_left = len(word) - shared, len(other) - shared
    if not word.isascii():  # most of these languages inflect by short endings
        return OTHER_FORM if shared >= 3 and max(left, other_left) <= min(3, shared - 1) else 0
    if shared >= len(stem(word)) - 2 and stem(word) == stem(other):
        return OTHER_FORM
    return SAME_ROOT if shared >= 5 and min(left, other_left) <= (shared - 3) // 2 else 0


def misspelling(word: str, other: str) -> float:
    """Scores `other` as what was meant by `word`, which may be unfinished or have one typo."""
    if len(word) >= 3 and other.startswith(word):
        return MISSPELT
    if len(word) < 5 or abs(len(word) - len(other)) > 1 or not word.isalpha():
        return 0
    shared = _common_prefix(word, other)
    a, b = word[shared:], other[shared:]
    swapped = a[:2] == b[:2][::-1] and a[2:] == b[2:]
    return MISSPELT if swapped or a[1:] in (b, b[1:]) or a == b[1:] else 0


def _common_prefix(word: str, other: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    return next(differing, min(len(word), len(other)))


@functools.cache
def _relations() -> tuple[dict[str, list[str]], dict[str, dict[str, float]]]:
    """Returns the lexicon's irregular forms and its related words, both by stem."""
    forms = {stem(word): group.split() for group in lexicon.FORMS.split(",") for word in group.split()}
    meanings: dict[str, dict[str, float]] = defaultdict(dict)
    for line in lexicon.KINDS.split(","):
        kinds, examples = line.split(":")
        for kind in kinds.split():
            meanings[stem(kind)] |= dict.fromkeys(examples.split(), OF_THE_KIND)
    for group in lexicon.ALIKE.split(","):
        for word in group.split():
            meanings[stem(word)] |= dict.fromkeys(group.split(), ALIKE)
    return forms, dict(meanings)
