"""Export and import stream: ten times the data takes about ten times as long, and the same memory."""

import asyncio

from benchmarks.harness import MIB, rig
from benchmarks.made_up import write_export
from benchmarks.table import Row

SMALL = 30_000


async def round_trip(events: int) -> dict[str, tuple[float, int]]:
    async with rig() as ours:
        ada, _ = await ours.member("Ada")
        await ours.bot.stop()
        write_export(ours.folder / "aw.json", events)
        await ours.command_line("import", "aw.json", "--user", ada.id)
        elsewhere = str(ours.folder / "elsewhere")
        return {
            "Export": await ours.command_line("export", "--user", ada.id, "--to", "ada.zip"),
            "Import": await ours.command_line(
                "import", "ada.zip", "--user", ada.id, DAYKEEPER_DATA_DIR=elsewhere
            ),
        }


def main() -> list[Row]:
    small, large = asyncio.run(round_trip(SMALL)), asyncio.run(round_trip(10 * SMALL))
    rows = []
    for name in small:
        (long, more), (short, less) = large[name], small[name]
        rows += [
            Row(
                f"{name} of {10 * SMALL:,} events",
                f"{SMALL:,}",
                f"{long:.1f} and {short:.1f} s",
                long / short,
                12,
            ),
            Row("Its memory", f"{SMALL:,}", f"{more / MIB:.0f} and {less / MIB:.0f} MiB", more / less, 1.2),
        ]
    return rows
