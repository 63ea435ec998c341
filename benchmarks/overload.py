"""One member floods the server through five tokens, while another posts and a third runs commands."""

import asyncio
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks import load, webhooks
from benchmarks.harness import MIB, Rig, percentile, rig
from benchmarks.load import Sender
from benchmarks.table import Row
from bot.web.limits import MAX_BYTES
from playground.standin.person import Person

SECONDS, CALM_SECONDS, APART = 15, 5, 0.05
TOKENS = 5
# The spans in each post, and whether its body stalls before the last byte.
FLOOD = ((1, False), (200, False), (30_000, False), (30_000, True))
CONNECTIONS_EACH = 100
SILENT_CONNECTIONS = 400
DEADLINE_SECONDS = 3


def write_body(path: Path, count: int) -> str:
    first = int(time.time()) - 3_600 - count * 12
    spans = [
        {"start": first + 12 * n, "seconds": 11, "app": "Code", "title": f"{n}.py"} for n in range(count)
    ]
    path.write_text(json.dumps({"spans": spans}))
    return str(path)


async def flood_of(ours: Rig) -> list[Sender]:
    noisy, token = await ours.member("Noisy")
    added = [await noisy.command("source add", kind="generic", name=f"n{n}") for n in range(TOKENS - 1)]
    tokens = [token, *(re.findall(r"dk_\w+", message.text)[0] for message in added)]
    files = {count: write_body(ours.folder / f"{count}.json", count) for count, _ in FLOOD}
    return [
        # It ignores Retry-After, but not so fast that sending takes both cores.
        Sender(
            "/v1/activity",
            tokens[number % TOKENS],
            file=files[count],
            stalls=stalls,
            pause=0.1 + count / 20_000,
        )
        for number in range(CONNECTIONS_EACH)
        for count, stalls in FLOOD
    ]


async def peak_memory(pid: int | None, seconds: float) -> int:
    """Of the bot's own process. The parser's worker reads one body at a time, flood or not."""
    process, sizes = psutil.Process(pid), []
    for _ in range(round(seconds / APART)):
        sizes.append(process.memory_info().rss)
        await asyncio.sleep(APART)
    return int(max(sizes))


async def watch(ours: Rig, quiet: Sender, person: Person, seconds: float) -> tuple[Sender, list[float], int]:
    posting = asyncio.create_task(load.send(ours.port, [quiet], seconds))
    (commands, _), peak = await asyncio.gather(
        ours.commands_during(posting, person, APART), peak_memory(ours.bot.pid, seconds)
    )
    return posting.result()[0][0], commands, peak


async def measure() -> list[Row]:
    async with rig() as ours:
        (_, token), (person, _), flood = (
            await ours.member("Quiet"),
            await ours.member("Ada"),
            await flood_of(ours),
        )
        quiet = webhooks.sender(0, "/v1/activity", token)
        quiet.pause = APART
        calm, calm_commands, calm_peak = await watch(ours, quiet, person, CALM_SECONDS)
        quiet.number = calm.number
        silent = [await asyncio.open_connection("127.0.0.1", ours.port) for _ in range(SILENT_CONNECTIONS)]
        (flood, _), (busy, commands, peak) = await asyncio.gather(
            load.send(ours.port, flood, SECONDS), watch(ours, quiet, person, SECONDS)
        )
        for _, writer in silent:
            writer.close()
        await ours.bot.kill()
    answers = sum((Counter(sender.statuses) for sender in flood), Counter[str]())
    told = ", ".join(f"{count:,} times {status}" for status, count in sorted(answers.items()))
    served = len(busy.acknowledged), sum(busy.statuses.values())
    return [
        Row(
            "More memory under one member's flood, in MiB",
            "calm",
            f"{peak / MIB:.0f} and {calm_peak / MIB:.0f} MiB",
            (peak - calm_peak) / MIB,
            MAX_BYTES / MIB,
        ),
        Row("The flood's answers", "", told),
        Row(
            "A quiet member's posts that were saved",
            "those sent",
            "{} and {}".format(*served),
            served[0] / served[1],
            1,
            False,
        ),
        _waits("Their median wait", busy.waits, calm.waits),
        _waits("A command's median wait", commands, calm_commands),
        Row(
            "The slowest command",
            f"Discord's {DEADLINE_SECONDS} s",
            f"{max(commands) * 1000:.0f} ms",
            max(commands) / DEADLINE_SECONDS,
            1,
        ),
    ]


def _waits(work: str, busy: list[float], calm: list[float]) -> Row:
    during, before = statistics.median(busy), statistics.median(calm)
    measured = f"{during * 1000:.1f} and {before * 1000:.1f} ms; p99 {percentile(busy, 0.99) * 1000:.0f} ms"
    return Row(work, "calm", measured, during / before)


def main() -> list[Row]:
    return asyncio.run(measure())
