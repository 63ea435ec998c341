"""The main commands under simcord, a model of Discord by another author: a second opinion on our stand-in."""

import asyncio
import re

import simcord

from bot.core.jobs import JobRunner
from bot.discord_io.client import Daykeeper
from domain.refusal import NotStarted
from tests.support.spans import ZONE


async def test_the_main_commands(app):
    client = Daykeeper(app)
    await client.load_cogs()
    async with simcord.run(client, shard_count=1, settle_timeout=30) as env:
        outbox_worker = asyncio.create_task(client.outbox_worker.run())
        server = env.create_guild()
        channel = server.create_text_channel("general")
        ada = server.add_member(env.create_user("ada"))

        async def shown(action):
            result = await action
            await JobRunner(app).run_due()
            await client.outbox_worker.until_idle(30)
            return result.response

        async def says(name, **options):
            reply = await shown(ada.slash(channel, name, **options))
            assert reply.ephemeral
            return reply.content + str([embed.to_dict() for embed in reply.embeds])

        assert "`/start`" in await says("help")
        assert "`/start`" in await says("focus today")
        assert ZONE in await says("start", timezone=ZONE)
        assert re.search(r"dk_\w{40}", await says("source add", kind="generic"))
        assert f"<#{channel.id}>" in await says("settings", channel=channel, goal=30)
        assert "45 min" in await says("focus log", length="45", activity="Reading")
        assert "Meter 67" in channel.history()[0].embeds[0].title
        assert "attachment://chart.png" in await says("focus today")
        assert "2026-03-04" in await says("focus history")
        assert "3/10" in await says("focus correct", score=3)
        assert "distracting" in await says("rule add", pattern="reddit.com", category="distracting")
        assert "reddit.com" in await says("rule list")
        paused = await shown(ada.slash(channel, "focus pause"))
        assert "Resumed" in (await shown(ada.click(paused, label="Resume"))).content
        assert "Done for today" in await says("focus done")
        assert [type(error.original) for error in env.errors] == [NotStarted]
        outbox_worker.cancel()
        await client.api.close()
