"""A year's export goes into the running bot while it answers commands, and is killed halfway."""

import asyncio
import time
from typing import NamedTuple

from benchmarks.harness import MIB, Rig, rig
from benchmarks.made_up import EVENTS_A_YEAR, write_export
from benchmarks.table import Row
from storage.folder import DataFolder


class Run(NamedTuple):
    seconds: float  # without the time that the bot was down
    focused: int
    peak: int  # of the bot and the command together
    slowest_command: float


def stored(ours: Rig, sql: str) -> int:
    with DataFolder(ours.bot.data_dir).database.transaction("read") as db:
        return int(db.value(sql) or 0)


async def half_applied(ours: Rig) -> None:
    while True:
        await asyncio.sleep(0.2)
        sizes = [path.stat().st_size for path in (ours.bot.data_dir / "imports").glob("[0-9]*.steps")]
        if sizes and stored(ours, "SELECT MAX(applied) FROM imports") > sizes[0] / 2:
            return


async def take_in(events: int, *, kill: bool) -> Run:
    async with rig() as ours:
        (ada, _), (bob, _) = await ours.member("Ada"), await ours.member("Bob")
        write_export(file := ours.folder / "export.json", events)
        importing = asyncio.create_task(ours.command_line("import", file, "--user", ada.id))
        waits, bot_peak, down = list[float](), 0, 0.0
        if kill:
            waits, bot_peak = await ours.commands_during(half_applied(ours), bob, apart=0.25)
            began = time.perf_counter()
            await ours.bot.kill()
            await ours.bot.start()
            down = time.perf_counter() - began
        later_waits, later_peak = await ours.commands_during(importing, bob, apart=0.25)
        waits, bot_peak = waits + later_waits, max(bot_peak, later_peak)
        seconds, own_peak = await importing
        return Run(
            seconds - down, stored(ours, "SELECT SUM(focused) FROM days"), own_peak + bot_peak, max(waits)
        )


async def measure() -> list[Row]:
    tenth = await take_in(EVENTS_A_YEAR // 10, kill=False)
    resumed = await take_in(EVENTS_A_YEAR // 10, kill=True)
    whole = await take_in(EVENTS_A_YEAR, kill=True)
    times, changed = f"{whole.seconds:.0f} and {tenth.seconds:.0f} s", abs(resumed.focused - tenth.focused)
    return [
        Row(
            f"Time for each of {EVENTS_A_YEAR:,} imported events",
            "a tenth as many",
            times,
            whole.seconds / tenth.seconds / 10,
            1.25,
        ),
        Row("Memory of the bot and the command, in MiB", "", "at their peaks", whole.peak / MIB, 300),
        Row(
            "The slowest command meanwhile, in seconds",
            "",
            f"{whole.slowest_command * 1000:.0f} ms",
            whole.slowest_command,
            3,
        ),
        Row("Focused time that a kill halfway changed", "no kill", f"{changed} ms", changed, 0),
    ]


def main() -> list[Row]:
    return asyncio.run(measure())
