"""Members who are only stored take no memory: not at start-up, and not in the hourly work."""

import asyncio
from pathlib import Path

from benchmarks.harness import MIB, Rig, resident, rig
from benchmarks.lives import Life, copy_members, filling
from benchmarks.table import Row, medians
from bot.focus import intake
from domain.time import DAY, HOUR, QUARTER, SECOND, instant, quarter_of
from storage import backups
from storage.folder import DataFolder

MANY, FEW = 100_000, 10
ROUNDS = 5
STORED = ("moods", "conversations", "days", "intervals", "world_earnings", "lifetime_totals")


def fill(folder: Path, count: int, now: int) -> None:
    """Each had a quarter hour scored and a chat, long enough ago that nothing is due."""
    with filling(folder) as db:
        life = Life(db, folder, 1, quarter_of(now) - 40 * DAY)
        life.do(intake.store, life.spans_of(life.now - QUARTER))
        life.chat()
        life.wait_until(now)
        copy_members(db, dict.fromkeys(range(2, count + 1), 1), *STORED)


async def _peak_until(ours: Rig, work: asyncio.Task[None]) -> int:
    peak = 0
    while not (await asyncio.wait([work], timeout=0.02))[0]:
        peak = max(peak, resident(ours.bot.pid) if ours.bot.running else 0)
    work.result()
    return max(peak, resident(ours.bot.pid))


async def _an_hour(ours: Rig) -> None:
    """With a command, housekeeping and the backup that follows it."""
    folder = DataFolder(ours.bot.data_dir)
    earlier = backups.listed(folder)[:1]
    await ours.member("Ada")
    await ours.bot.advance(HOUR / SECOND)
    async with asyncio.timeout(300):
        while backups.listed(folder)[:1] == earlier:  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def one_round(ours: Rig) -> tuple[int, int, int]:
    starting = await _peak_until(ours, asyncio.create_task(ours.bot.start()))
    working = await _peak_until(ours, asyncio.create_task(_an_hour(ours)))
    afterwards = resident(ours.bot.pid)
    await ours.bot.kill()  # so that the next start checks every page
    return starting, working, afterwards


async def measure() -> list[Row]:
    async with rig() as large, rig() as small:
        for ours, count in ((large, MANY), (small, FEW)):
            await ours.bot.stop()
            fill(ours.bot.data_dir, count, instant(ours.bot.now()))
        rounds = [(await one_round(large), await one_round(small)) for _ in range(ROUNDS)]
    rows = []
    for n, when in enumerate(("at its peak in start-up", "at its peak in the hourly work", "after that")):
        many, few, ratio = medians((ours[n] / MIB, theirs[n] / MIB) for ours, theirs in rounds)
        rows.append(
            Row(
                f"Memory with {MANY:,} members, {when}", str(FEW), f"{many:.0f} and {few:.0f} MiB", ratio, 1.2
            )
        )
    return rows


def main() -> list[Row]:
    return asyncio.run(measure())
