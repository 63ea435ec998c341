"""Tells the JSON formats apart by their content, while reading them."""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.formats.activitywatch import Header, bucket_named
from bot.formats.documents import checked
from bot.formats.imports import eternia, legion, waifucop
from bot.formats.imports.json_stream import JsonStream
from bot.formats.imports.steps import UNKNOWN_FILES, Tally, in_batches
from bot.formats.spans import Reader, read_span
from domain.focus.spans import Span
from domain.refusal import OutOfRange, Refusal
from domain.text import shortened

KNOWN = (
    "a Daykeeper export, an ActivityWatch export, a spans file, WaifuCop's score files, Demi's emotions.db, "
    "Eternia's export, or Lenovo Legion Toolkit's files"
)
# Each is told by the keys, in lower case, of its object or of the first object in its list.
SMALL_FORMATS = (eternia, legion)


class JsonFiles:
    """Spans come out as they are read. The small formats are collected, to be read together afterwards."""

    def __init__(self, reader: Reader, tally: Tally) -> None:
        self._reader, self._tally = reader, tally
        self.waifucop_days: list[tuple[str, object]] = []
        self.documents: dict[str, list[tuple[str, object]]] = {small.NAME: [] for small in SMALL_FORMATS}
        self.first_out_of_range: OutOfRange | None = None

    def read(self, stream: JsonStream, name: str) -> Iterator[Span]:
        before = len(self._tally.formats)
        if stream.peek() == "[":
            yield from self._list(stream.items(), name)
        elif stream.peek() == "{":
            yield from self._object(stream, name)
        if len(self._tally.formats) == before:
            self._tally.left_out[UNKNOWN_FILES] += 1
        else:
            stream.expect_end()

    def _object(self, stream: JsonStream, name: str) -> Iterator[Span]:
        small = {}
        for key in stream.keys():  # noqa: SIM118
            plain = key.strip().lower()
            if plain == "buckets" and stream.peek() == "{":
                self._tally.formats.append("ActivityWatch")
                for bucket in stream.keys():  # noqa: SIM118
                    yield from self._bucket(stream, bucket)
            elif plain == "spans" and stream.peek() == "[":
                yield from self._spans(stream.items())
            else:
                small[plain] = stream.value()
        if waifucop.MARK in small:
            self._tally.formats.append("WaifuCop")
            self.waifucop_days.append((name, small))
        else:
            self._collect(set(small), name, lambda: small)

    def _list(self, items: Iterator[Any], name: str) -> Iterator[Span]:
        first = next(items, None)
        if first is None:
            self._tally.formats.append("an empty list")  # as WaifuCop's history is at first
        keys = {key.strip().lower() for key in first} if isinstance(first, dict) else set()
        everything = itertools.chain([first], items)
        if waifucop.MARK in keys:
            self._tally.formats.append("WaifuCop")
            self.waifucop_days += [(f"{name}[{index}]", day) for index, day in enumerate(everything)]
        elif {"start", "seconds"} <= keys:
            yield from self._spans(everything)
        else:
            self._collect(keys, name, lambda: list(everything))

    def _collect(self, keys: set[str], name: str, document: Callable[[], object]) -> None:
        if found := next((small.NAME for small in SMALL_FORMATS if small.recognises(keys)), None):
            self._tally.formats.append(found)
            self.documents[found].append((name, document()))

    def _spans(self, items: Iterator[Any]) -> Iterator[Span]:
        self._tally.formats.append("spans")
        for index, item in enumerate(items):
            yield from self._within_limits(lambda: [read_span(item, f"spans[{index}]", self._reader)])  # noqa: B023

    def _bucket(self, stream: JsonStream, name: str) -> Iterator[Span]:
        where, header = f"buckets.{shortened(name, 80)}", {}
        if stream.peek() != "{":
            raise Refusal(f"{where} must be an object.")
        # Its type may come after its events, so they wait in a file that has no name.
        with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
            for key in stream.keys():  # noqa: SIM118
                if key.strip().lower() == "events":
                    waiting.writelines(
                        json.dumps(batch) + "\n" for batch in in_batches(stream.items(), 1_000)
                    )
                else:
                    header[key] = stream.value()
            bucket = bucket_named(name, checked(Header, header, where))
            waiting.seek(0)
            events = (event for line in waiting for event in json.loads(line))
            if bucket is None:
                self._tally.left_out["events of other watchers"] += sum(1 for _ in events)
                return
            for index, event in enumerate(events):
                yield from self._within_limits(partial(bucket.read, event, index, self._reader))

    def _within_limits(self, read: Callable[[], list[Span]]) -> list[Span]:
        """Years of history often hold a few events from a wrong clock. They should not cost the rest."""
        try:
            return read()
        except OutOfRange as refusal:
            self.first_out_of_range = self.first_out_of_range or refusal
            self._tally.left_out["events with an impossible time or length"] += 1
            return []
