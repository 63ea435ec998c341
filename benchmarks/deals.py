"""Start-up with 10,000 live deals, beside none, and how soon a reply written meanwhile is answered."""

import asyncio
import os
import time
from decimal import Decimal

from benchmarks.harness import MIB, Rig, resident, rig
from benchmarks.table import Row, medians
from bot.core.config import load_settings
from bot.core.context import SystemContext
from bot.deals import campaigns, managers
from bot.startup import installation_of
from domain.deals.campaign import Setup
from playground.standin.model import Channel
from playground.standin.person import Person
from storage.deals import deals, thread_jobs
from storage.deals.campaigns import get as get_campaign
from storage.deals.campaigns import save_setup

DEALS = int(os.environ.get("DEALS", "10000"))
ACTIVE_THREADS = 1_000  # Discord archives a server's threads beyond about this many
STARTS = 5
CAMPAIGN = {"name": "Large", "budget": "900m", "min_cpm": "20", "max_cpm": "30", "deliverables": "A video"}


def add_deals(ours: Rig) -> tuple[Person, Channel]:
    """Each waits for a reply in a thread of its own. Returns the last one's creator and thread."""
    settings = load_settings({"DAYKEEPER_DATA_DIR": str(ours.bot.data_dir)}, ours.folder / ".env")
    server = ours.discord.add_server("Agency")
    creator = ours.discord.add_person("Creator", server)
    with settings.folder.database.transaction("write") as db:
        ctx = SystemContext(db, int(time.time() * 1000), installation_of(settings))
        save_setup(db, Setup(server.id, server.channel.id, server.channel.id, managers_id=1))
        campaign_id = campaigns.add(ctx, server.id, CAMPAIGN).id
        for left in reversed(range(DEALS)):
            campaign = get_campaign(db, campaign_id)
            assert campaign
            negotiation = managers.start_deal(
                ctx, campaign, managers.Creator(left or creator.id, "C"), Decimal(50_000), None
            )
            negotiation.save()
            thread = server.channel.add_thread("Deal", ours.discord.bot, creator)
            thread.archived = left >= ACTIVE_THREADS
            job = thread_jobs.ThreadJob(negotiation.deal.id, thread_jobs.MAKE_THREAD, 0, server.id)
            managers.attach_thread(ctx, job, thread.id, legible=True)
        db.run("DELETE FROM outbox")  # the offers count as delivered
        assert len(deals.all_live_ids(db)) == DEALS
    return creator, thread


async def start_up(ours: Rig) -> tuple[float, int]:
    """Seconds until it is ready and has answered a command, and its memory then."""
    began = time.perf_counter()
    await ours.bot.start()
    await ours.discord.owner.command("help")
    seconds, memory = time.perf_counter() - began, resident(ours.bot.pid)
    await ours.bot.stop()
    return seconds, memory


async def measure() -> list[Row]:
    async with rig() as empty, rig() as full:
        await asyncio.gather(empty.bot.stop(), full.bot.stop())
        empty.discord.add_server("Agency")
        creator, thread = add_deals(full)
        runs = [(await start_up(empty), await start_up(full)) for _ in range(STARTS)]
        await creator.say("$1,800", thread)
        await full.bot.start()
        began = time.perf_counter()
        await thread.wait_for(lambda message: "$1,200" in message.text, 60)
        answered = time.perf_counter() - began
    many, none, ratio = medians((with_deals[0], without[0]) for without, with_deals in runs)
    (_, small), (_, large) = runs[-1]
    return [
        Row(f"Start-up with {DEALS:,} live deals", "none", f"{many:.2f} and {none:.2f} s", ratio, 1.2),
        Row("Memory then", "none", f"{large / MIB:.0f} and {small / MIB:.0f} MiB", large / small),
        Row("A reply written while it was down is answered", "", f"{answered:.2f} s after it is ready"),
    ]


def main() -> list[Row]:
    return asyncio.run(measure())
