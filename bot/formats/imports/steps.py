"""Whatever the format, an import is a series of small steps, each applied in one unit."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from bot.formats.activity import Wishes, as_wished, in_slices
from bot.formats.spans import pack, unpack
from domain.focus.spans import Span
from storage.sorter import in_order

T = TypeVar("T")

RECORDS_A_STEP = 200
UNKNOWN_FILES = "files in no format that I know"


class Step(NamedTuple):
    kind: str
    payload: Any

    def line(self) -> bytes:
        return json.dumps(self, ensure_ascii=False).encode() + b"\n"


@dataclass
class Tally:
    """What a file held. Each key is a plural phrase."""

    formats: list[str] = field(default_factory=list)
    taken: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Ending:
    """The last step."""

    tally: Tally
    reply_to: dict[str, Any]  # the interaction that is waiting, if any


ENDING = TypeAdapter(Ending)


def last_line(tally: Tally, reply_to: dict[str, Any]) -> bytes:
    """Without a line break, so that it is found after the file's last one."""
    return json.dumps(Step("finish", ENDING.dump_python(Ending(tally, reply_to)))).encode()


def in_batches(items: Iterable[T], size: int = RECORDS_A_STEP) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(itertools.islice(remaining, size)):
        yield batch


def span_steps(spans: Iterable[Span], wishes: Wishes, tally: Tally) -> Iterator[Step]:
    """In order of time, so that each step meets few stored spans, and a tab comes with its window."""
    packed = in_order((span.start, pack([span])[1:-1]) for span in spans)
    ordered = (span for batch in in_batches(packed, 1_000) for span in unpack(f"[{','.join(batch)}]"))
    for batch in in_slices(ordered):
        tally.taken["spans"] += len(batch)
        yield Step("spans", pack(as_wished(batch, wishes)))  # a staged file can outlive a kill
