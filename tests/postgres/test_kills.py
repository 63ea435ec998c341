"""Three processes under load, killed at random, and their database too. `make soak-postgres` kills more."""

import asyncio
import contextlib
import os
import random
from collections import Counter
from decimal import Decimal

import pytest

from domain.time import QUARTER, instant
from playground.standin.errors import ClientRefusal
from tests.deals.stage import Stage
from tests.live.test_kills import Load, keep
from tests.postgres.cluster import Cluster
from tests.support.live import eventually

pytestmark = pytest.mark.postgres_only

KILLS = int(os.environ.get("KILLS", "6"))
KILLS_A_ROUND = 6
# Enough for each one's first offer of $1,000, and not for what they ask.
CREATORS, BUDGET = 4, Decimal(4_500)


class Roaming(Load):
    """A member whose every request goes to any of the processes."""

    def __init__(self, fleet, halls, chance, person, token):
        self.fleet, self.halls, self.chance = fleet, halls, chance
        super().__init__(None, person, token)

    @property
    def live(self):
        return self.chance.choice(self.fleet.lives)

    @live.setter
    def live(self, _):
        pass

    async def command(self):
        await asyncio.sleep(0.1)
        if len(self.commands) < 400:
            pattern, hall = f"app{next(self.numbers)}", self.chance.choice(self.halls)
            asked = await self.person.begin("rule add", where=hall, pattern=pattern, category="neutral")
            self.commands[pattern] = asked


async def haggle(person, thread, chance):
    """Asks for more, and presses Accept on whatever offer is newest, until there is no need."""
    await asyncio.sleep(chance.uniform(0, 3))
    await person.say("$1,400", thread)
    while True:
        await asyncio.sleep(chance.uniform(0.5, 2))
        with contextlib.suppress(ClientRefusal):
            person.begin_press(next(m for m in reversed(thread.messages) if m.author.bot), "Accept")


async def until_refused(doing):
    """A 503 is a fair answer while the database is away. Nothing then counts as acknowledged."""
    while True:
        with contextlib.suppress(AssertionError):
            await keep(doing)
        await asyncio.sleep(0.1)


async def open_deals(stage, name):
    await stage.manage(
        "campaign create", name=name, budget=str(BUDGET), min_cpm="20", max_cpm="30", deliverables="A video"
    )
    creators = [stage.creator(f"{name} {number}") for number in range(CREATORS)]
    return [(creator, await stage.open(creator, campaign=name)) for creator in creators]


def deal_faults(live, talks):
    spent = Counter()
    for campaign_id, offer in live.rows("SELECT campaign_id, offer FROM deals WHERE state = 'agreed'"):
        spent[campaign_id] += Decimal(offer)
    totals = {
        id_: (Decimal(s), Decimal(r)) for id_, s, r in live.rows("SELECT id, spent, reserved FROM campaigns")
    }
    agreed = {thread_id for (thread_id,) in live.rows("SELECT thread_id FROM deals WHERE state = 'agreed'")}
    receipts = {thread.id: sum("Receipt" in m.text for m in thread.messages) for _, thread in talks}
    return {
        "over budget": sum(sum(both) > BUDGET for id_, both in totals.items() if spent[id_]),
        "miscounted": sum(both[0] != spent[id_] for id_, both in totals.items()),
        "wrong receipts": sum(count != (thread_id in agreed) for thread_id, count in receipts.items()),
    }


async def kill_at_random(fleet, server, chance):
    for kill in range(KILLS_A_ROUND):
        await asyncio.sleep(chance.uniform(0.2, 1.2))
        if kill == KILLS_A_ROUND // 2:
            await asyncio.to_thread(server.crash)
            await asyncio.to_thread(server.start)
        victim = chance.choice(fleet.bots)
        await victim.kill()
        await asyncio.sleep(chance.uniform(0, 1))
        await victim.start()


async def play_round(fleet, server, stages, chance, name):
    live, halls = fleet.lives[0], [stage.channel for stage in stages]
    talks = [talk for stage in stages for talk in await open_deals(stage, f"{name} in {stage.server.name}")]
    loads = []
    for number in range(3):
        person = fleet.add_person(f"{name} member {number}")
        loads.append(load := Roaming(fleet, halls, chance, person, await live.join(person)))
        await person.command("settings", messages="every", quiet_hours="none", working_hours="always")
        await load.report_last_quarter()
    async with asyncio.TaskGroup() as group:
        doings = [
            each for load in loads for each in (load.post, load.remember, load.report_device, load.command)
        ]
        tasks = [group.create_task(until_refused(doing)) for doing in doings]
        tasks += [group.create_task(haggle(*talk, chance)) for talk in talks]
        await kill_at_random(fleet, server, chance)
        for task in tasks:
            task.cancel()
    await asyncio.sleep(3)  # Discord's deadline for what is still on its way
    unscored = "SELECT 1 FROM stale_quarters WHERE start_at < ?"
    await eventually(lambda: not live.rows(unscored, instant(live.bot.now()) - 2 * QUARTER), seconds=60)
    await eventually(lambda: not live.count("outbox"), seconds=60)
    return loads, talks


async def test_nothing_is_lost_or_doubled_and_no_budget_is_exceeded(fleet):
    chance, faults, done, doubts = random.Random(3), Counter(), Counter(), 0
    with Cluster() as server:
        for bot in fleet.bots:
            bot.env["DAYKEEPER_DATABASE_URL"] = server.url
        await fleet.start()
        stages = [await Stage(live).set_up() for live in fleet.lives]
        for first in range(0, KILLS, KILLS_A_ROUND):
            loads, talks = await play_round(fleet, server, stages, chance, f"Round {first}")
            for load in loads:
                faults.update(load.faults())
                done.update(posts=sum(load.posts.values()), memories=sum(load.memories.values()))
                done.update(reports=load.cycles, commands=len(load.answered_commands()))
            faults.update(deal_faults(fleet.lives[0], talks))
            done.update(agreements=sum(any("Receipt" in m.text for m in t.messages) for _, t in talks))
            doubts += sum(len(load.answered_twice(after_doubt=True)) for load in loads)
            shown = [(load.answered_twice(after_doubt=False), load.person.dm.messages) for load in loads]
            assert not any(faults.values()), (faults, shown)
        assert all(done.values()), done
        fleet.discord.violations.clear()  # a command sent to a dying bot misses its deadline
        print(f"{KILLS} kills and {KILLS // KILLS_A_ROUND} crashes of the database:", dict(done))
        print(f"Commands in doubt that turned out saved: {doubts}.", dict(faults))
