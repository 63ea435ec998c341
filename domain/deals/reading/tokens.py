"""Turns a creator's message into plain words, stops and figures."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from domain.chat.spelling import CUSTOM_EMOJI, STARRED_OUT, STOP, Speller, fold
from domain.deals.numerals import values_of

QUESTION_MARK = "?"
COMMA = ","
STOPS = frozenset((STOP, QUESTION_MARK, COMMA))
LONGEST_MESSAGE = 4000


class Unit(Enum):
    PLAIN = auto()
    PERCENT = auto()
    TIMES = auto()


@dataclass(frozen=True, slots=True)
class Figure:
    values: tuple[Decimal, ...]  # two for 1.200, and none for 12,34,5 or "a few hundred"
    unit: Unit = Unit.PLAIN
    currencies: tuple[str, ...] = ()  # what its symbol or name can stand for
    is_scaled: bool = False  # as 1.2k is

    @property
    def count(self) -> int | None:
        """Its value, if it could be a number of posts."""
        is_bare = self.unit is not Unit.PERCENT and not self.currencies and len(self.values) == 1
        return int(self.values[0]) if is_bare and self.values[0] in range(1, 21) else None


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    figure: Figure | None = None


_QUOTED = re.compile(r"^ {0,3}(?:>>> (?s:.*)|>(?![\d$=]).*)", re.MULTILINE)
_MARKUP = re.compile(r"https?://\S+|<(?:[@#][!&]?|t:)\d{1,20}(?::\w)?>|(?<!\w)[@#][a-z][\w.]*|</?3+\b")
_DATE_OR_TIME = re.compile(
    r"(?<![\d.,$€£])(?:\d{4}-\d\d?-\d\d?|\d\d?([./-])\d\d?\1(?:20)?\d\d|\d\d?/\d\d?|\d\d?:\d\d(?::\d\d)?"
    r"|\d\d?(?:st|nd|rd|th)|\d{1,4} ?[ap]m|q[1-4])(?![\w%]|[.,]\d)"
)
_LETTERS_FOR_ZEROS = re.compile(r"(?<=[\d,])(?:o{2,6}|(?<=\d)o0|(?<=0)o)(?![a-z])")
_RESOLUTION = re.compile(r"\b(?:480|720|1080|1440|2160)p\b")
_IS_AFTER_A_FIGURE = re.compile(r"(?:(?<=\d)|(?<=\dk))'s\b")
_K_AS_POINT = re.compile(r"(?<![\w.,])(\d\d?)k(\d{1,3})\b")  # 1k5
_TOKEN = re.compile(
    r"(?P<digits>\d{1,3}(?: \d{3}(?!\d)){1,4}(?:[.,]\d\d?(?!\d))?|(?:(?<![\w.])\.)?\d+(?:[.,']\d+)*)"
    r"|(?P<sign>(?<![a-z])(?:us|ca|au|nz|mx|hk|nt|[acrs])\$|[$£¥\u20a0-\u20bf฿円])"
    r"|(?P<word>[^\W\d_]+(?:'[^\W\d_]+)*)"
    r"|(?P<mark>[-=]>|(?<=\d) ?[-–—~] ?(?=[$€£]?\d)|(?<=\dk) ?[-–—~] ?(?=[$€£]?\d)|(?<![^ ])-(?=[$€£]?\d)"
    r"|(?<=\d) ?\* ?(?=[$€£]?\d)|(?<= )-(?= )|[.,;:!?\n—–()+/=&@%×→¢\u2600-\u27bf\U0001f300-\U0001faff])"
)
_MARKS = {
    "+": "plus", "/": "per", "=": "equals", "&": "and", "@": "at", "%": "percent", "×": "x", "*": "x",
    "¢": "cents", "→": "so", "->": "so", "=>": "so", "?": QUESTION_MARK,
} | dict.fromkeys(",:()—–-", COMMA) | dict.fromkeys(".;!", STOP)  # fmt: skip
# After a figure these are its scale or unit, and the speller would take them for "ok" and the like.
_SUFFIXES = frozenset(("k", "m", "g", "b", "c", "x", "mil", "thou"))


def without_quotes(text: str) -> str:
    return _QUOTED.sub(" ", text[:LONGEST_MESSAGE])


def tokens_of(text: str, speller: Speller) -> list[Token]:
    """Each run of digits is a figure of its own here; `numbers.joined` gathers what belongs to it."""
    plain = CUSTOM_EMOJI.sub(r" \1 ", _MARKUP.sub(" ", fold(text)))
    plain = _LETTERS_FOR_ZEROS.sub(lambda zeros: "0" * len(zeros[0]), STARRED_OUT.sub("", plain))
    plain = _DATE_OR_TIME.sub(" sometime ", _K_AS_POINT.sub(r"\1.\2k", plain))
    plain = _IS_AFTER_A_FIGURE.sub(" is", _RESOLUTION.sub("resolution", plain))
    tokens: list[Token] = []
    for match in _TOKEN.finditer(plain):
        typed = match[0]
        if match["digits"]:
            tokens.append(Token(typed, Figure(tuple(values_of(typed)))))
        elif match["sign"] or (typed in _SUFFIXES and tokens):
            tokens.append(Token(typed))
        elif match["word"]:
            tokens += map(Token, speller.words(typed))
        else:
            _add_mark(tokens, _mark(typed.strip(" "), plain, match.start(), match.end()))
    return tokens


def _mark(mark: str, text: str, start: int, end: int) -> str:
    if mark in ("-", "–", "—", "~") and text[start - 1 : start].strip():
        return "through"
    if mark == "-" and text[end : end + 1].strip():
        return "minus"
    return STOP if mark == "\n" else _MARKS.get(mark, mark)


def _add_mark(tokens: list[Token], mark: str) -> None:
    """Stops in a row are one, and a question mark among them wins."""
    if mark not in STOPS or (tokens and tokens[-1].word not in STOPS):
        tokens.append(Token(mark))
    elif tokens and (mark == QUESTION_MARK or tokens[-1].word == COMMA):
        tokens[-1] = Token(mark)
