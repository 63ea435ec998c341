"""Simulated members join, move between and leave study rooms within a minute, while one runs commands."""

import asyncio
import random
import sqlite3
import time
from contextlib import closing

from benchmarks.harness import Rig, percentile, rig
from benchmarks.table import Row
from playground.standin.model import Channel
from playground.standin.person import Person

MEMBERS, SECONDS, ROOMS = 1_000, 60.0, 10
DEADLINE_SECONDS = 3


async def visit(person: Person, rooms: list[Channel], chance: random.Random, seconds: float) -> float:
    """Returns how long they stayed."""
    join, move, leave = sorted(chance.uniform(0, seconds) for _ in range(3))
    first, second = chance.sample(rooms, 2)
    await asyncio.sleep(join)
    await person.join_voice(first)
    began = time.perf_counter()
    await asyncio.sleep(move - join)
    await person.join_voice(second)
    await asyncio.sleep(leave - move)
    await person.leave_voice()
    return time.perf_counter() - began


def stored(ours: Rig, sql: str) -> int:
    uri = f"{(ours.bot.data_dir / 'daykeeper.db').as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        return connection.execute(sql).fetchone()[0] or 0


async def measure(members: int = MEMBERS, seconds: float = SECONDS) -> list[Row]:
    async with rig() as ours:
        server, chance = ours.discord.add_server("Study Hall"), random.Random(1)
        boss, *crowd = (ours.discord.add_person(f"Member {n}", server) for n in range(members + 1))
        server.add_role("Staff", "manage_guild", members=(boss,))
        chat, rooms = (
            server.add_channel("chat"),
            [server.add_voice_channel(f"Room {n}") for n in range(ROOMS)],
        )
        for room in rooms:
            await boss.command("server rooms", where=chat, channel=room)
        for first in range(0, members + 1, 50):
            batch = [boss, *crowd][first : first + 50]
            await asyncio.gather(*(person.command("start", timezone="UTC") for person in batch))

        calm, _ = await ours.commands_during(asyncio.sleep(seconds / 10), boss, 0.1)
        visits = asyncio.gather(*(visit(person, rooms, chance, seconds) for person in crowd))
        busy, _ = await ours.commands_during(visits, boss, 0.1)
        async with asyncio.timeout(60):
            while stored(ours, "SELECT COUNT(*) FROM stays"):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        counted = stored(ours, "SELECT SUM(end_at - start_at) FROM spans") / 1000

    slow, usual = (percentile(times, 0.99) * 1000 for times in (busy, calm))
    stayed = sum(visits.result())
    return [
        Row(
            f"The slowest command while {members:,} members come and go",
            f"Discord's {DEADLINE_SECONDS} s",
            f"{max(busy) * 1000:.0f} ms; p99 {slow:.0f} ms, and {usual:.0f} ms in calm",
            max(busy) / DEADLINE_SECONDS,
            1,
        ),
        Row(
            "Their time lost or invented, in percent",
            "how long they stayed",
            f"{counted:,.0f} and {stayed:,.0f} s",
            100 * abs(counted / stayed - 1),
            1,
        ),
    ]


def main() -> list[Row]:
    return asyncio.run(measure())
