"""Gathers the tokens of one figure: "$1.2k", "twelve fifty", "a grand and a half", "15 percent", "double"."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from domain.deals.money import currencies_called
from domain.deals.numerals import SCALES
from domain.deals.reading.tokens import Figure, Token, Unit

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = (
    {name: scale for name, scale in SCALES.items() if name not in ("b", "mm")}
    | dict.fromkeys(("hundred", "hundo", "hunnid", "benjamins"), Decimal(100))
    | dict.fromkeys(("grand", "g", "gs", "thou", "stack", "stacks", "rack", "racks"), Decimal(1000))
    | dict.fromkeys(("band", "bands", "large", "gees"), Decimal(1000))
    | {"mil": Decimal(10**6)}
)
_STAND_ALONE = ("hundred", "thousand", "grand", "hundo")
_AFTER_AN_ARTICLE = (*_STAND_ALONE, "million", "mil", "stack", "rack", "band", "lakh", "k", "g")
_MULTIPLES = {"double": 2, "doubled": 2, "doubling": 2, "twice": 2, "triple": 3, "tripled": 3, "quadruple": 4}
_CODES_THAT_ARE_WORDS = "all amd bam bob cop cup dop gel mad mop pen ron rub sos top try"
_COINS = ("btc", "bitcoin", "eth", "ethereum", "usdt", "usdc", "sol", "doge", "crypto", "robux")
_FIRST_WORDS = frozenset((*_NUMBERS, *_STAND_ALONE, *_MULTIPLES, "a", "couple", "half", "few", "several"))
_HALF = Decimal("0.5")
_LONGEST = 14  # tokens of one figure

WORDS = frozenset((*_NUMBERS, *_SCALES, *_MULTIPLES, *_COINS, "percent", "point", "cents", "couple"))


def joined(tokens: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        if not _could_begin(tokens[at]):
            result.append(tokens[at])
            at += 1
            continue
        reader = _Reader(tokens[at : at + _LONGEST])
        figure = reader.figure()
        length = reader.at if figure else 1
        result.append(Token(" ".join(token.word for token in tokens[at : at + length]), figure))
        at += length
    return result


def _could_begin(token: Token) -> bool:
    return bool(
        token.figure or token.word in _FIRST_WORDS or (len(token.word) <= 3 and currencies_of(token.word))
    )


def currencies_of(word: str) -> tuple[str, ...]:
    if word in _COINS:
        return (word,)
    return () if word in _CODES_THAT_ARE_WORDS.split() else tuple(currencies_called(word))


class _Reader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.words = tuple(token.word for token in tokens)
        self.at = 0

    def figure(self) -> Figure | None:
        if self._word() in _MULTIPLES:
            self.at += 1
            return Figure((Decimal(_MULTIPLES[self._word(-1)]),), Unit.TIMES)
        marks = self._marks(before=True)
        if not (figure := self._number()):
            return None
        if self._take("percent") or self._take("per", "cent"):
            return replace(figure, unit=Unit.PERCENT)
        if self._take("cents") or self._take("cent") or self._take("c") or self._take("pence"):
            return replace(figure, values=tuple(value / 100 for value in figure.values))
        if (
            not marks
            and figure.values
            and figure.values[0] <= 20
            and (self._take("x") or self._take("times"))
        ):
            return replace(figure, unit=Unit.TIMES)
        self._take("ish")
        marks += self._marks(before=False)
        # In "$1,500 CAD" the narrower name decides.
        return replace(figure, currencies=min(marks, key=len, default=()))

    def _marks(self, before: bool) -> list[tuple[str, ...]]:
        marks: list[tuple[str, ...]] = []
        while len(marks) < 2:
            word = self._word()
            if not before and (named := currencies_of(f"{word} {self._word(1)}") if self._word(1) else ()):
                self.at += 1
            else:
                # A long name follows its figure, and a sign before digits is theirs.
                is_anothers = len(word) > 3 if before else not word.isalpha() and self._digits(1)
                if is_anothers or not (named := currencies_of(word)):
                    break
            marks.append(named)
            self.at += 1
        return marks

    def _number(self) -> Figure | None:
        digits = self._digits()
        if digits and (not digits.values or self._word(1) not in (*_SCALES, "and", "point")):
            self.at += 1
            return digits
        if self._word() in ("few", "several") and self._word(1) in _SCALES:
            self.at += 2
            return Figure(())
        if (value := self._leading()) is None:
            return None
        if self._word() not in _SCALES:
            return Figure((value,))
        return Figure((self._scaled(value),), is_scaled=True)

    def _leading(self) -> Decimal | None:
        """What stands before the first scale."""
        for words, value in (
            (("a", "couple", "of"), 2), (("a", "couple"), 2), (("couple", "of"), 2), (("couple",), 2),
            (("half", "a"), _HALF), (("a",), 1),
        ):  # fmt: skip
            if (
                self._word() == words[0]
                and self._word(len(words)) in _AFTER_AN_ARTICLE
                and self._take(*words)
            ):
                return Decimal(value)
        if self._word() in _STAND_ALONE and self._word(1) not in ("total", "opening", "scheme", "prize"):
            return Decimal(1)
        is_spelled = not self._digits()
        if (number := self._small()) is None:
            return None
        if self._take("and", "a", "half"):
            return number + _HALF
        if self._word() == "point" and (self._word(1) in _NUMBERS or self._digits(1)):
            self.at += 1
            return number + self._fraction()
        if is_spelled and _NUMBERS.get(self._word(), 0) >= 10:  # twelve fifty
            return number * 100 + (self._small() or 0)
        return number

    def _scaled(self, value: Decimal) -> Decimal:
        total, last = Decimal(0), Decimal("Infinity")
        while (scale := _SCALES.get(self._word())) and scale < last:
            self.at += 1
            value *= scale
            if self._take("and", "a", "half"):
                return total + value + scale / 2
            rest = self._rest(scale)
            if scale == 100 and _SCALES.get(self._word(), 0) > 100:  # two hundred fifty thousand
                value += rest
                continue
            total, value, last = total + value, rest, scale
            if not rest:
                break
            if scale == 1000 and rest < 10 and self._word() not in _SCALES:  # two thousand five
                value *= 100
        return total + value

    def _rest(self, scale: Decimal) -> Decimal:
        """The lesser part after a scale, unless it begins something else, as in "2k and 3 stories"."""
        start, scale_word = self.at, self._word(-1)
        self._take("and")
        is_spelled = not self._digits()
        rest = self._small()
        next_scale, ends = _SCALES.get(self._word()), not self._word().isalpha()
        if rest and rest < scale and rest % 1 == 0:
            if next_scale and (next_scale < scale or scale == 100):
                return rest
            if not next_scale and len(scale_word) > 1 and ((is_spelled and rest >= 10) or ends):
                return rest
        self.at = start
        return Decimal(0)

    def _small(self) -> Decimal | None:
        if (digits := self._digits()) and digits.values:
            self.at += 1
            return digits.values[-1 if self._word() in _SCALES else 0]
        if (value := _NUMBERS.get(self._word())) is None:
            return None
        self.at += 1
        if value >= 20 and 0 < _NUMBERS.get(self._word(), 0) < 10:
            value += _NUMBERS[self._word()]
            self.at += 1
        return Decimal(value)

    def _fraction(self) -> Decimal:
        digits = ""
        while len(digits) < 3 and (part := self._small()) is not None:
            digits += str(int(part))
        return Decimal(f"0.{digits}")

    def _word(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].word if self.at + ahead < len(self.tokens) else ""

    def _digits(self, ahead: int = 0) -> Figure | None:
        return self.tokens[self.at + ahead].figure if self._word(ahead) else None

    def _take(self, *words: str) -> bool:
        found = self.words[self.at : self.at + len(words)] == words
        self.at += len(words) * found
        return found
