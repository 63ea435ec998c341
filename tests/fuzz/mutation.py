"""Small changes to valid inputs that keep their structure, so that a run gets past the first check."""

import copy
import json
import random
import re

import atheris

NUMERALS = [
    *("0", "00", "1", "12", "13", "24", "29", "31", "60", "61", "366", "999", "1970", "2000", "9999", "0001"),
    *("-1", "0.001", "1,200", "1.200", "1e9", "1e999", "nan", "inf", "²", "½", "٣", "１２", "①"),
    *(str(2**31), str(2**63 - 1), str(2**63), "9" * 15, "9" * 30, "9" * 400, "9" * 4400),
]
CHARACTERS = [
    *"\0\ud800\udc00\ufeff\u200b\u202e\u0301\u00a0\u2028\x1c\x85\n\r\tİıſßKﷺ😀*_`\\\"'<@:/[(%~$-+.,"
]
VALUES = [
    *(None, True, False, "", " ", [], {}, [[]], [None], {"": None}, {"\0": "\ud800"}, "x" * 5000, "*" * 300),
    *(0, -1, 1, 2**31, 2**53, 2**63 - 1, 2**63, -(2**63) - 1, 10**30, 10**400),
    *(0.5, 1e-320, 1e18, 1e308, -1e308, float("nan"), float("inf"), float("-inf")),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "9999-12-31"),
    *("2000-01-01T00:00:00Z", "2199-12-31T23:45:00Z", "2026-03-29T02:30:00", "1e999", "NaN", "Infinity"),
]
_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)


def encoded(text):
    return text.encode(errors="surrogatepass")


def decoded(data):
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="replace")


class Mutator:
    """Borrows words and values from the seeds."""

    def __init__(self, seeds, structured):
        self._random = random.Random()
        self._structured, self._seeds = structured, seeds
        self.refused = set()  # hashes
        self._words = sorted({word for seed in seeds for word in _TOKEN.findall(decoded(seed))})
        documents = [json.loads(seed) for seed in seeds] if structured else []
        self._values = [holder[key] for document in documents for holder, key in _places([document])]

    def __call__(self, data, max_size, seed):
        self._random.seed(seed)
        if (
            hash(data) in self.refused and self._random.random() < 0.9
        ):  # it would stop at the same check again
            data = self._random.choice(self._seeds)
        if self._structured:
            changed = json.dumps(self._document(json.loads(data))).encode()
        elif self._random.random() < 0.25 or data.startswith(b"PK"):
            changed = atheris.Mutate(data, max_size)
        else:
            changed = encoded(self._text(decoded(data)))
        return changed if len(changed) <= max_size else data

    def _text(self, text):
        choose, tokens = self._random.choice, _TOKEN.findall(text) or [""]
        at = self._random.randrange(len(tokens))
        numbers = [index for index, token in enumerate(tokens) if token.isdecimal()] or [at]
        match self._random.randrange(8):
            case 0 | 1:
                tokens[choose(numbers)] = choose(NUMERALS)
            case 2:
                tokens.insert(at, choose(CHARACTERS))
            case 3:
                tokens[at] = choose(self._words)
            case 4 | 5:
                tokens.insert(at, f" {choose(self._words)} ")
            case 6:
                del tokens[at : at + choose((1, 2, 8))]
            case 7:
                tokens[at:at] = tokens[at : at + choose((1, 2, 4))] * choose((1, 2, 30, 500))
        return "".join(tokens)

    def _document(self, document):
        choose = self._random.choice
        if not (places := list(_places(document))):
            return document
        holder, key = choose(places)
        if isinstance(holder[key], dict | list):  # most of what can go wrong is in the leaves
            holder, key = choose(places)
        match self._random.randrange(10), holder[key]:
            case 0, _:
                del holder[key]
            case 1, value if isinstance(holder, list):
                holder.insert(key, copy.deepcopy(value))
            case 1, _:
                holder[self._text(key)] = holder.pop(key)
            case 2, value:
                holder[key] = choose([each for each in self._values if type(each) is type(value)] or VALUES)
            case 3 | 4 | 5 | 6, str(text):
                holder[key] = self._text(text)
            case 3 | 4 | 5 | 6, int() | float():
                holder[key] = choose([each for each in VALUES if isinstance(each, int | float)])
            case _:
                holder[key] = choose(VALUES)
        return document


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])
