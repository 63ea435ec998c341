"""Five years of scores make neither a member's commands nor a start slower than one week of them."""

import asyncio
import contextlib
import statistics
import time
from pathlib import Path

from benchmarks.harness import MIB, Rig, rig
from benchmarks.lives import A_MONDAY, HISTORY, Life, copy_members, filling
from benchmarks.table import Row, medians
from bot.services import members
from domain.time import DAY, HOUR, SECOND
from playground.standin.person import Person
from storage.folder import DataFolder

ROUNDS, COMMANDS = 5, 7
MEMBERS = 12
NOW = A_MONDAY + 14 * HOUR


def fill(folder: Path, member_id: int, days: int) -> None:
    """They have never missed their goal, which makes the streak as long as it can be."""
    with filling(folder) as db:
        life = Life(db, folder, member_id, A_MONDAY)
        life.do(members.change_settings, {"rest_days": frozenset({5, 6}), "goal_minutes": 30})
        life.bring_history(A_MONDAY - days * DAY)
        life.wait_until(A_MONDAY + DAY // 3)
        life.live_until(NOW)
        copy_members(db, dict.fromkeys(range(1, MEMBERS), member_id), *HISTORY)


async def command(person: Person, name: str) -> float:
    seconds = []
    for _ in range(COMMANDS):
        began = time.perf_counter()
        if "streak" not in (await person.command(name)).text:
            raise RuntimeError(f"/{name} shows no streak.")
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


async def start_up(ours: Rig, *, killed: bool) -> float:
    await (ours.bot.kill() if killed else ours.bot.stop())
    began = time.perf_counter()
    await ours.bot.start()
    return time.perf_counter() - began


async def measure() -> list[Row]:
    async with contextlib.AsyncExitStack() as stack:
        sides = []
        for days in (5 * 365 + 1, 7):
            ours = await stack.enter_async_context(rig())
            await ours.bot.stop()
            ada = ours.discord.add_person("Ada")
            fill(ours.bot.data_dir, ada.id, days)
            ours.bot.offset = NOW / SECOND - time.time()
            await ours.bot.start()
            sides.append((ours, ada))
        (old, ada), (new, bob) = sides
        size = DataFolder(old.bot.data_dir).database.path.stat().st_size
        rounds = {}
        for name in ("focus today", "focus history"):
            rounds[f"`/{name}`"] = [
                (await command(ada, name), await command(bob, name)) for _ in range(ROUNDS)
            ]
        for name, killed in (("Start-up", False), ("Start-up after a kill", True)):
            rounds[f"{name} ({size / MIB:.0f} MiB)"] = [
                (await start_up(old, killed=killed), await start_up(new, killed=killed))
                for _ in range(ROUNDS)
            ]
    rows = []
    for name, pairs in rounds.items():
        long, short, ratio = medians(pairs)
        rows.append(
            Row(
                f"{name} with five years",
                "one week",
                f"{long * 1000:.0f} and {short * 1000:.0f} ms",
                ratio,
                1.5,
            )
        )
    return rows


def main() -> list[Row]:
    return asyncio.run(measure())
