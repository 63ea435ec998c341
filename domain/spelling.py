"""Turns text as people type it into plain words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Set

STOP = "."

_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_APOSTROPHES = re.compile("[’‘`´ʼ]")
_ADDRESS_OR_MENTION = re.compile(r"https?://\S+|<[@#][!&]?\d{1,20}>")
CUSTOM_EMOJI = re.compile(r"<a?:(\w{1,32}):\d{1,20}>")
STARRED_OUT = re.compile(r"(?<=[a-z])\*{1,4}(?=[a-z])")
_TOKEN = re.compile(
    r"</?3+(?!\d)|(?<!\w)[:;]'?-?[()d3p](?!\w)|\^_?\^|-_-|(?<!\w)/s\b"
    r"|\d[^\W_]*(?:[:./-]\d[^\W_]*)*"
    r"|[^\W_]+(?:'[^\W_]+)*"
    r"|[.,;:!?\n—–]|(?<= )-(?= )|[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
)
_STOPS = frozenset(".,;:!?\n—–-")
_REPEATS = re.compile(r"(.)\1+")
_STRETCH = re.compile(r"(.)\1\1+")
_LAUGH = re.compile(r"[ab]?w?(?:h+[ae]+){2,}h*|a?h[ah]{4,}|l+o+l[ol]*z?|lmf?ao+|(?:ja){2,}|xd+")
_LOOKALIKES = str.maketrans("013457", "oieast")
_MAX_WORD = 40
# In shorter words, one letter more or less is usually another real word.
_MIN_CORRECTED = 7


def fold(text: str) -> str:
    """Lower case, without accents, fancy alphabets or invisible characters."""
    if text.isascii():
        return text.lower()
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", _APOSTROPHES.sub("'", text)).casefold())


class Speller:
    """Corrects typing slips towards a known vocabulary, and expands short forms by `rewrites`."""

    def __init__(
        self, known: Iterable[str], rewrites: Mapping[str, tuple[str, ...]], exact: Set[str]
    ) -> None:
        """No letter is added or dropped to reach an `exact` word: "addition" is not "addiction"."""
        self._exact = exact
        self._rewrites = rewrites
        self._known = frozenset(known).union(rewrites)
        in_order = sorted(self._known, key=lambda word: (-len(word), word))
        self._by_skeleton = {_REPEATS.sub(_once, word): word for word in in_order}
        self._by_omission = {
            shorter: word
            for word in in_order
            if len(word) >= _MIN_CORRECTED and word not in exact
            for shorter in _with_a_letter_less(word)
        }

    def knows(self, word: str) -> bool:
        return word != STOP and word in self._known

    def words(self, folded: str) -> list[str]:
        """Words and emoji, with one STOP between clauses."""
        text = CUSTOM_EMOJI.sub(r" \1 ", _ADDRESS_OR_MENTION.sub(" ", folded))
        words: list[str] = []
        for token in _TOKEN.findall(STARRED_OUT.sub("", text)):
            if token in _STOPS:
                if words and words[-1] != STOP:
                    words.append(STOP)
                continue
            word = token if token in self._known else self._corrected(token.replace("'", ""))
            if not words or word != words[-1]:
                words += self._rewrites.get(word, (word,))
        return words[:-1] if words and words[-1] == STOP else words

    def _corrected(self, word: str) -> str:
        if word in self._known or word[0].isdigit():
            return word
        word = _STRETCH.sub(r"\1\1\1", word)
        if len(word) > _MAX_WORD:
            return word
        if _LAUGH.fullmatch(word):
            return "haha"
        return next((guess for guess in self._guesses(word) if guess in self._known), word)

    def _guesses(self, word: str) -> Iterable[str]:
        yield word.translate(_LOOKALIKES)
        if word.endswith("in") and len(word) > 4:
            yield word + "g"
        stretched = _STRETCH.search(word)
        if stretched:
            yield _STRETCH.sub(r"\1\1", word) if len(word) > 5 else ""
            yield _STRETCH.sub(_once, word)
        if stretched or len(word) > 6 or word[-2:] == word[-1] * 2:
            yield self._by_skeleton.get(_REPEATS.sub(_once, word), "")
        if len(word) > 4:
            for at in range(1, len(word) - 1):
                yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        yield self._by_omission.get(word, "")
        if len(word) >= _MIN_CORRECTED:
            yield from (shorter for shorter in _with_a_letter_less(word) if shorter not in self._exact)


def _with_a_letter_less(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _once(repeated: re.Match[str]) -> str:
    return repeated[1]
