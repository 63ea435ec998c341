"""A rule-based reply, saved before it is sent, beside a bare discord.py echo on the same stand-in."""

import asyncio
import itertools
import statistics
import time

from benchmarks.harness import bare_client, rig
from benchmarks.table import Row, medians
from playground.standin.person import Person

ROUNDS, MESSAGES = 5, 100
TEXTS = ("hey there", "how am I doing?", "thanks!", "long day, I'm tired", "what did I do yesterday?")


async def median_seconds(person: Person) -> float:
    seconds = []
    for text in itertools.islice(itertools.cycle(TEXTS), MESSAGES):
        await asyncio.sleep(0.02)
        began = time.perf_counter()
        said = await person.say(text)
        await person.dm.wait_for(lambda message, after=said.id: message.id > after)  # type: ignore[misc]
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


async def measure() -> list[Row]:
    async with rig() as ours, bare_client() as bare:
        (ada, _), bob = await ours.member("Ada"), bare.discord.add_person("Bob")
        await ada.command("focus log", length="2h")
        rounds = [(await median_seconds(ada), await median_seconds(bob)) for _ in range(ROUNDS)]
    reply, echo, ratio = medians(rounds)
    measured = f"{reply * 1000:.1f} and {echo * 1000:.1f} ms"
    return [Row("A rule-based reply, saved first", "a bare discord.py echo", measured, ratio, 3)]


def main() -> list[Row]:
    return asyncio.run(measure())
