"""What backing up a 1 GB database costs the commands that arrive meanwhile."""

import asyncio
import itertools
import random
import time

import aiohttp

from benchmarks.harness import MIB, Rig, percentile, rig
from benchmarks.table import Row
from domain.focus.spans import Content, Span, SpanKind
from domain.members import Member
from storage import members
from storage.focus import spans
from storage.folder import DataFolder

SIZE = 10**9
QUIET_SECONDS = 10
COMMANDS_APART = 0.02
POSTS_APART = 0.02


def fill(folder: DataFolder) -> None:
    chance = random.Random(1)
    words = [chance.randbytes(4).hex() for _ in range(5_000)]
    titles = [" ".join(chance.choices(words, k=24)) for _ in range(50_000)]
    for member_id in itertools.count(1):
        with folder.database.transaction("write") as db:
            members.save(db, Member(member_id, 0, "UTC"))
            windows = [
                Content(SpanKind.WINDOW, "desk", "Code", title) for title in chance.choices(titles, k=80_000)
            ]
            spans.replace(
                db, member_id, [], [Span(n * 10**4, n * 10**4 + 9_000, w) for n, w in enumerate(windows)]
            )
        if folder.database.path.stat().st_size >= SIZE:
            return


async def keep_posting(ours: Rig, token: str) -> None:
    async with aiohttp.ClientSession(ours.bot.url, headers={"Authorization": f"Bearer {token}"}) as http:
        for number in itertools.count():
            span = {"start": time.time(), "seconds": 0.01, "app": "Code", "title": f"{number}.py"}
            async with http.post("/v1/activity", json={"spans": [span]}, raise_for_status=True):
                await asyncio.sleep(POSTS_APART)


async def run_backup(ours: Rig) -> None:
    interaction = await ours.discord.owner.begin("admin backup")
    while not (interaction.message and "Saved and verified" in interaction.message.text):
        if interaction.message and "failed" in interaction.message.text:
            raise RuntimeError(interaction.message.text)
        await asyncio.sleep(0.2)


async def measure() -> list[Row]:
    async with rig() as ours:
        (ada, _), (_, token) = await ours.member("Ada"), await ours.member("Bob")
        await ours.bot.stop()
        fill(DataFolder(ours.bot.data_dir))
        await ours.bot.start()
        posting = asyncio.create_task(keep_posting(ours, token))
        before, quiet_peak = await ours.commands_during(asyncio.sleep(QUIET_SECONDS), ada, COMMANDS_APART)
        began = time.perf_counter()
        during, busy_peak = await ours.commands_during(run_backup(ours), ada, COMMANDS_APART)
        seconds = time.perf_counter() - began
        after, _ = await ours.commands_during(asyncio.sleep(QUIET_SECONDS), ada, COMMANDS_APART)
        if posting.done():
            posting.result()
        posting.cancel()
    quiet, busy = percentile(before + after, 0.99), percentile(during, 0.99)
    measured = f"{busy * 1000:.1f} and {quiet * 1000:.1f} ms; the backup took {seconds:.0f} s"
    peaks = f"{busy_peak / MIB:.0f} and {quiet_peak / MIB:.0f} MiB"
    return [
        Row("A command's p99 during a backup of 1 GB", "before and after", measured, busy / quiet, 2),
        Row("More memory meanwhile, in MiB", "before", peaks, (busy_peak - quiet_peak) / MIB, 50),
    ]


def main() -> list[Row]:
    return asyncio.run(measure())
