"""The one table that `make bench` prints. A benchmark's `main()` returns its rows."""

import os
import platform
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    beside: str
    measured: str  # the figures behind the ratio, ours first: "84 and 43 MiB"
    ratio: float | None = None
    goal: float | None = None
    at_most: bool = True

    def cells(self) -> list[str]:
        ratio = "" if self.ratio is None else f"{self.ratio:,.2f}"
        if self.goal is None or self.ratio is None:
            return [self.work, self.beside, self.measured, ratio, "", ""]
        met = self.ratio <= self.goal if self.at_most else self.ratio >= self.goal
        goal = f"{'at most' if self.at_most else 'at least'} {self.goal:g}"
        return [self.work, self.beside, self.measured, ratio, goal, "met" if met else "**missed**"]


def medians(rounds: Iterable[tuple[float, float]]) -> tuple[float, float, float]:
    """Of alternating rounds, each (ours, theirs): the median of ours, of theirs, and of their ratios."""
    ours, theirs = zip(*rounds, strict=True)
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    return statistics.median(ours), statistics.median(theirs), statistics.median(ratios)


def as_markdown(rows: Iterable[tuple[str, Row]]) -> str:
    """Each row comes with the name of its benchmark."""
    lines = ["| Name | Work | Beside | Measured | Ratio | Goal | |", "|---|---|---|---|--:|--:|---|"]
    lines += [f"| `{name}` | {' | '.join(row.cells())} |" for name, row in rows]
    return "\n".join(lines)


def machine() -> str:
    return (
        f"{os.cpu_count()} cores, {platform.system()} on {platform.machine()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}. "
        f"An fsync takes {_fsync_milliseconds():.2f} ms."
    )


def _fsync_milliseconds() -> float:
    """In the temp folder, where the benchmarks keep their databases."""
    seconds = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(200):
            began = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            seconds.append(time.perf_counter() - began)
    return statistics.median(seconds) * 1000
