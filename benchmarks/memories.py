"""One member's search alone and among a million memories, and what saving and forgetting cost there."""

import asyncio
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import psutil

from benchmarks.harness import MIB
from benchmarks.recall import read_half
from benchmarks.table import Row
from bot.core.app import App
from bot.core.config import load_settings
from bot.memory.search import recall
from bot.startup import open_app
from domain.members import Member
from domain.memory.notes import MAX_TEXT, Memory
from domain.memory.words import words_of
from domain.time import HOUR
from storage import members, tombstones
from storage.memory import index, memories
from storage.session import Session

OWN, IN_ALL, A_POST = 10_000, 1_000_000, 1_000
SEARCHER = 1


class MemoryMaker:
    """Makes up memories from the tuning talks' words and a long tail of rare ones."""

    def __init__(self) -> None:
        talks = read_half("tuning")
        self.questions = [question for question, _ in talks.questions[:40]]
        self._random = random.Random(1)
        self._words = [word for turn in talks.turns for word in words_of(turn.text)] * 20
        self._words += ["".join(self._random.choices("aeioubcdglmnprst", k=7)) for _ in range(10_000)]
        self._numbers = itertools.count()

    def post(self, words: int = 16) -> list[Memory]:
        texts = (" ".join(self._random.choices(self._words, k=words))[:MAX_TEXT] for _ in range(A_POST))
        return [Memory(0, next(self._numbers) // 10 * 4 * HOUR, text) for text in texts]


async def _seconds(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def _index(app: App) -> None:
    while behind := await app.db.read(index.members_behind):
        for member_id in behind:
            await app.db.transact(None, index.catch_up, member_id)


async def _fill(app: App, maker: MemoryMaker, member_id: int) -> None:
    await app.db.transact(member_id, members.save, Member(member_id, 0, "UTC"))
    for _ in range(OWN // A_POST):
        await app.db.transact(member_id, memories.add, member_id, maker.post(), 0)
    await _index(app)


async def _search(app: App, maker: MemoryMaker) -> float:
    return statistics.median([await _seconds(app.query(SEARCHER, recall, q, 10)) for q in maker.questions])


def _erase(db: Session, kind: str, subject: str) -> None:
    tombstone = tombstones.Tombstone(1, kind, subject)
    tombstones.apply(db, tombstone)
    tombstones.record(db, tombstone)


async def _time_writes(app: App, maker: MemoryMaker) -> list[Row]:
    forgets = [
        await _seconds(app.db.transact(SEARCHER, _erase, memories.MEMORY_FORGOTTEN, f"{SEARCHER}/{number}"))
        for number in range(1, 6)
    ]
    erasure = await _seconds(app.db.transact(SEARCHER, _erase, members.MEMBER_ERASED, str(SEARCHER)))
    await app.db.transact(SEARCHER, members.save, Member(SEARCHER, 2, "UTC"))
    saving = await _seconds(app.db.transact(SEARCHER, memories.add, SEARCHER, maker.post(words=1_000), 0))
    rest = await _seconds(_index(app))
    forgetting_one = statistics.median(forgets)
    return [
        Row(
            "Forgetting one; erasing the member", "", f"{forgetting_one * 1000:.0f}; {erasure * 1000:.0f} ms"
        ),
        Row(f"Saving {A_POST:,} of the longest; indexing them", "", f"{saving * 1000:.0f} ms; {rest:.1f} s"),
    ]


async def _measure(in_all: int, folder: Path) -> list[Row]:
    def opened(name: str) -> AbstractAsyncContextManager[App]:
        return open_app(load_settings({"DAYKEEPER_DATA_DIR": str(folder / name)}, folder / ".env"))

    maker = MemoryMaker()
    async with opened("alone") as alone, opened("among") as among:
        await _fill(alone, MemoryMaker(), SEARCHER)
        await _fill(among, maker, SEARCHER)
        for app in (alone, among):
            await _search(app, maker)
        small = psutil.Process().memory_info().rss
        for member_id in range(2, in_all // OWN + 1):
            await _fill(among, maker, member_id)
        rounds = [(await _search(alone, maker), await _search(among, maker)) for _ in range(3)]
        large = psutil.Process().memory_info().rss
        own, crowded = (min(times) for times in zip(*rounds, strict=True))
        times = f"{crowded * 1000:.1f} and {own * 1000:.1f} ms"
        sizes = f"{large / MIB:.0f} and {small / MIB:.0f} MiB"
        return [
            Row(f"A search of {OWN:,} memories among {in_all:,}", "alone", times, crowded / own, 2),
            Row("The process's memory with the others", "without", sizes, large / small, 1.1),
            *await _time_writes(among, maker),
        ]


def main() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(IN_ALL, Path(folder)))
