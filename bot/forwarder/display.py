"""What the forwarder shows in a terminal."""

import json
from datetime import datetime
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from bot.forwarder.outgoing import Item, event_data
from bot.forwarder.sensors import Reading
from domain.time import HOUR, SECOND, local

WORTH_A_BAR = 6 * HOUR


class Backfill:
    """A progress bar that appears only when there is much to catch up on."""

    def __init__(self, now: int) -> None:
        self._now = now
        self._start = now
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._bar:
            if failure is None:
                self._bar.update(self._bar.task_ids[0], completed=self._now - self._start)
            self._bar.stop()

    def begin(self, start: int) -> None:
        if self._bar or self._now - start < WORTH_A_BAR:
            return
        self._start = start
        columns = BarColumn(), TaskProgressColumn(), "{task.fields[sent]:,} events", TimeRemainingColumn()
        self._bar = Progress(
            f"Catching up from {_here(start):%Y-%m-%d}", *columns, console=Console(stderr=True)
        )
        self._bar.add_task("", total=self._now - start, sent=0)
        self._bar.start()

    def reach(self, at: int, sent: int) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=at - self._start, sent=sent)


def line(item: Item) -> str:
    span = item.span
    data = json.dumps(event_data(span.content), ensure_ascii=False)
    text = f"{_here(span.start):%Y-%m-%d %H:%M:%S} {(span.end - span.start) / SECOND:7.0f} s  "
    # A web page chooses its own title, and must not be able to steer the terminal with it.
    return text + "".join(filter(str.isprintable, f"{item.bucket.name}  {data}"))


def reading_line(reading: Reading) -> str:
    return f"Battery and temperatures  {json.dumps(reading)}"


def counted(events: int) -> str:
    return "1 event" if events == 1 else f"{events:,} events"


def _here(at: int) -> datetime:
    return local(at, "UTC").astimezone()
