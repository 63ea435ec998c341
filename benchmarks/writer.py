"""Durable transactions a second at 64 callers, five statements each, all with `synchronous=FULL`."""

import asyncio
import contextlib
import itertools
import tempfile
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from pathlib import Path

import aiosqlite

from benchmarks.table import Row, medians
from domain.members import Member
from storage import members
from storage.database import engine_for, open_database
from storage.folder import DataFolder
from storage.session import Session

CALLERS, ROUNDS, SECONDS = 64, 5, 1.5


def statements(number: int) -> list[tuple[str, tuple[object, ...]]]:
    """What a command does: asks the inbox, reads, and writes its key, its change and its audit row."""
    member, key = number % CALLERS + 1, f"interaction:{number}"
    return [
        ("SELECT answer FROM inbox WHERE key = ?", (key,)),
        ("SELECT * FROM members WHERE id = ?", (member,)),
        ("INSERT INTO inbox VALUES (?, ?, '', '', ?)", (key, member, number)),
        ("UPDATE members SET goal_minutes = ? WHERE id = ?", (number, member)),
        ("INSERT INTO audit VALUES (?, ?, ?, 'settings')", (member, key, number)),
    ]


@contextlib.contextmanager
def fresh_folder() -> Iterator[DataFolder]:
    with tempfile.TemporaryDirectory() as name:
        engine_for(folder := DataFolder(Path(name))).prepare(0)
        with folder.database.transaction("write") as db:
            for member in range(1, CALLERS + 1):
                members.save(db, Member(member, 0, "UTC"))
        with folder.database.opened("write") as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        yield folder


async def rate_of(transact: Callable[[int], Awaitable[object]]) -> float:
    numbers, began = itertools.count(), time.perf_counter()

    async def caller() -> None:
        while time.perf_counter() - began < SECONDS:
            await transact(next(numbers))

    await asyncio.gather(*(caller() for _ in range(CALLERS)))
    return next(numbers) / (time.perf_counter() - began)


async def daykeeper(folder: DataFolder) -> float:
    def transaction(db: Session, number: int) -> None:
        for sql, parameters in statements(number):
            db.row(sql, *parameters)

    async with open_database(folder) as db:
        return await rate_of(lambda number: db.transact(1, transaction, number))


async def bare_batches(folder: DataFolder) -> float:
    with folder.database.opened("write") as connection:
        done, began = 0, time.perf_counter()
        while time.perf_counter() - began < SECONDS:
            connection.execute("BEGIN IMMEDIATE")
            for number in range(done, done := done + CALLERS):
                for sql, parameters in statements(number):
                    connection.execute(sql, parameters).fetchone()
            connection.execute("COMMIT")
        return done / (time.perf_counter() - began)


async def commit_each(folder: DataFolder) -> float:
    lock = asyncio.Lock()
    async with aiosqlite.Connection(lambda: folder.database.connect("write"), 64) as connection:

        async def transaction(number: int) -> None:
            async with lock:
                await connection.execute("BEGIN IMMEDIATE")
                for sql, parameters in statements(number):
                    await connection.execute_fetchall(sql, parameters)
                await connection.execute("COMMIT")

        return await rate_of(transaction)


def one_round(way: Callable[[DataFolder], Coroutine[None, None, float]]) -> float:
    with fresh_folder() as folder:
        return asyncio.run(way(folder))


def main() -> list[Row]:
    rounds = [[one_round(way) for way in (daykeeper, bare_batches, commit_each)] for _ in range(ROUNDS)]
    ours, bare, beside_bare = medians((each[0], each[1]) for each in rounds)
    _, single, beside_single = medians((each[0], each[2]) for each in rounds)
    work = "Durable transactions a second"
    return [
        Row(work, "a bare batched sqlite3 loop", f"{ours:,.0f} and {bare:,.0f}", beside_bare, 0.7, False),
        Row("The same", "aiosqlite with one commit each", f"{ours:,.0f} and {single:,.0f}", beside_single),
    ]
