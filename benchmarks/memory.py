"""Idle memory beside that of a bare discord.py client."""

import asyncio

from benchmarks.harness import MIB, bare_client, resident, rig
from benchmarks.table import Row


async def measure() -> list[Row]:
    async with rig() as ours, bare_client() as bare:
        person, _ = await ours.member("Ada")
        await person.command("settings", quiet_hours="none")  # or no card would come at night
        await person.command("focus log", length="1h")
        await person.dm.wait_for(lambda message: "Meter" in message.text)
        await asyncio.sleep(3)
        sizes = resident(ours.bot.pid), resident(bare.bot.pid)
    measured = f"{sizes[0] / MIB:.1f} and {sizes[1] / MIB:.1f} MiB"
    return [Row("Idle memory", "a bare discord.py client", measured, sizes[0] / sizes[1], 2)]


def main() -> list[Row]:
    return asyncio.run(measure())
