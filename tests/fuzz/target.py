"""What a target is, and the property that all of them share."""

import dataclasses
import json
import math
import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from tests.fuzz.mutation import decoded, encoded


@dataclasses.dataclass(frozen=True)
class Target:
    seeds: list[bytes]
    run: Callable[[bytes], object]  # returns, or raises a Refusal; all else is a find
    structured: bool = False


def of_texts(seeds, run):
    """A target that takes text, cut to the 4,000 characters that any handler accepts."""
    return Target([encoded(seed) for seed in seeds], lambda data: run(decoded(data)[:4_000]))


def of_documents(seeds, run):
    return Target([json.dumps(seed).encode() for seed in seeds], lambda data: run(json.loads(data)), True)


def assert_storable(value):
    """In SQLite and in PostgreSQL."""
    match value:
        case str():
            assert not re.search("[\0\ud800-\udfff]", value), "NUL or a lone surrogate"
        case int():
            assert -(2**63) <= value < 2**63, "beyond 64 bits"
        case float() | Decimal():
            assert math.isfinite(value), "not a finite number"
        case Mapping():
            assert_storable(list(value.items()))
        case list() | tuple() | set() | frozenset():
            for each in value:
                assert_storable(each)
        case _ if dataclasses.is_dataclass(value):
            assert_storable([getattr(value, field.name) for field in dataclasses.fields(value)])
    return value
