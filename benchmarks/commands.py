"""A slash command that saves, at 100 a second, beside a bare discord.py reply on the same stand-in.

On both sides the time runs from the member's command until the answer's words are in their message.
"""

import asyncio
import gc
import math
import statistics
import time

from benchmarks.harness import bare_client, percentile, rig
from benchmarks.table import Row, medians
from playground.standin.person import Person

MEMBERS, ROUNDS, A_SECOND, SECONDS = 50, 5, 100, 5


async def wait_for_answer(person: Person, goal: int) -> float:
    began = time.perf_counter()
    try:
        answer = await person.command("settings", goal=goal)
    except TimeoutError:  # Discord's three seconds passed
        return math.inf
    seconds = time.perf_counter() - began
    if not answer.text.startswith("Saved"):
        raise RuntimeError(answer.text)
    return seconds


async def one_round(people: list[Person], seconds: int = SECONDS) -> list[float]:
    """Commands come on time, however long the earlier ones take."""
    gc.collect()
    gc.disable()  # the stand-in runs in this process, and its pauses belong to neither side
    try:
        began, waits = time.perf_counter(), []
        for number in range(seconds * A_SECOND):
            await asyncio.sleep(began + number / A_SECOND - time.perf_counter())
            waits.append(asyncio.create_task(wait_for_answer(people[number % len(people)], number + 1)))
        return await asyncio.gather(*waits)
    finally:
        gc.enable()


async def measure() -> list[Row]:
    async with rig() as ours, bare_client() as bare:
        sides = [[side.discord.add_person(f"Member {n}") for n in range(MEMBERS)] for side in (ours, bare)]
        for member in sides[0]:
            await member.command("start", timezone="UTC")
        for people in sides:
            await one_round(people, seconds=1)
        rounds = [[await one_round(people) for people in sides] for _ in range(ROUNDS)]
    slow = medians((percentile(saved, 0.99), percentile(replied, 0.99)) for saved, replied in rounds)
    usual = medians((statistics.median(saved), statistics.median(replied)) for saved, replied in rounds)
    return [
        Row(work, "a bare discord.py reply", f"{saved * 1000:.1f} and {replied * 1000:.1f} ms", ratio, goal)
        for work, (saved, replied, ratio), goal in (
            (f"A slash command that saves, p99 at {A_SECOND} a second", slow, 3),
            ("Its median", usual, None),
        )
    ]


def main() -> list[Row]:
    return asyncio.run(measure())
