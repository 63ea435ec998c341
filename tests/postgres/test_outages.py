"""The database goes away at a moment that does not come again: a step of the start, or a gateway event."""

import asyncio

import pytest

from bot import program
from bot.admin.waiting import open_with_retries
from bot.core.config import load_settings
from playground.process import free_port
from tests.deals.stage import Stage, saying
from tests.postgres.cluster import Cluster
from tests.support.live import eventually, reply_to, token_in
from tests.support.spans import ZONE

pytestmark = pytest.mark.postgres_only

URL = "DAYKEEPER_DATABASE_URL"
NOTES = "SELECT title FROM spans WHERE kind = 'note' ORDER BY start_at"


@pytest.fixture
def server():
    with Cluster() as server:
        yield server


def starting(server, folder):
    given = {URL: server.url, "DAYKEEPER_DATA_DIR": str(folder), "DAYKEEPER_PORT": str(free_port())}
    return open_with_retries(
        program._open_and_prepare, load_settings(given, folder / ".env"), asyncio.Event()
    )


def crash_once_before(step, server, monkeypatch):
    real = getattr(program, step)

    def crash(app):
        monkeypatch.setattr(program, step, real)
        server.crash()
        return real(app)

    monkeypatch.setattr(program, step, crash)


async def start_when_missed(server, caplog):
    await eventually(lambda: "I'll start once that is mended" in caplog.text)
    await asyncio.to_thread(server.start)


@pytest.mark.parametrize("step", ["_among_peers", "_prepare"])
async def test_a_start_waits_for_a_server_that_goes_away_halfway(server, tmp_path, monkeypatch, caplog, step):
    crash_once_before(step, server, monkeypatch)
    mending = asyncio.create_task(start_when_missed(server, caplog))
    async with starting(server, tmp_path) as (app, _):
        await mending
        assert app.db.peers.living == [app.db.peers.me]


async def test_a_login_during_an_outage_goes_on_and_the_missed_dms_are_read_afterwards(unstarted, server):
    live, ada = unstarted, unstarted.ada
    live.bot.env[URL] = server.url
    await live.bot.start()
    await live.join()
    await reply_to(ada, "hello")
    await live.bot.stop()
    said = await ada.say("remember that I like tea")

    refused = live.discord.fail("GET", "/users/@me$", 503, times=float("inf"))
    await live.bot.spawn()
    await refused.wait()
    await asyncio.to_thread(server.crash)
    live.discord.mend()
    await eventually(lambda: live.bot.log.count("Connected to Discord") == 2)
    assert "Nothing was changed" in (await ada.command("focus pause")).text
    await asyncio.to_thread(server.start)
    await ada.dm.wait_for(
        lambda message: message.author.bot and message.id > said.id and "tea" in message.text
    )
    assert live.count("memories") == 1


async def test_a_channel_post_and_the_bots_return_to_a_server_wait_for_the_database(unstarted, server):
    live, ada = unstarted, unstarted.ada
    live.bot.env[URL] = server.url
    home = live.discord.add_server("Home")
    home.add_member(ada)
    hook = home.add_channel("home").add_webhook("Apprise")
    await live.bot.start()
    await ada.command("start", timezone=ZONE)
    await hook.post(token_in(await ada.command("source add", kind="channel")))
    await ada.dm.wait_for(lambda message: "**channel** works" in message.text)
    stage = await Stage(live).set_up()
    live.discord.remove_server(stage.server)
    await eventually(lambda: live.rows("SELECT 1 FROM deal_setups WHERE removed_at > 0"))

    await asyncio.to_thread(server.crash)
    stage.invite_bot()
    await hook.post("Washer done")
    await eventually(lambda: "(on_message) could not be handled" in live.bot.log)
    await asyncio.to_thread(server.start)
    await hook.post("Dryer done")

    await eventually(lambda: sorted(live.rows(NOTES)) == [("Dryer done",), ("Washer done",)])
    await stage.card("I'm back")


async def test_edits_deletions_and_a_mended_permission_wait_for_the_database(unstarted, server):
    live = unstarted
    live.bot.env[URL] = server.url
    room = live.server.add_voice_channel("Library")
    await live.bot.start()
    stage = await Stage(live).set_up()
    await live.discord.owner.command("server rooms", where=stage.channel, channel=room)
    cleo, dev = stage.creator("Cleo"), stage.creator("Dev")
    thread, devs = await stage.open(cleo), await stage.open(dev)
    await reply_to(cleo, "$1,800", thread)
    asked = thread.messages[-2]
    stage.channel.deny("send_messages_in_threads")
    await cleo.say("$1,600", thread)
    await stage.card("lack a permission")
    assert live.count("rooms") == 1

    await asyncio.to_thread(server.crash)
    await cleo.edit(asked, "$1,900")
    await cleo.edit(asked, "$2,000")
    stage.channel.allow("send_messages_in_threads")
    devs.delete()
    room.delete()
    assert "Nothing was changed" in (await live.ada.command("focus pause")).text  # so those have arrived
    await asyncio.to_thread(server.start)

    await saying(thread, "$1,325")
    later = await stage.card("$2,000")  # a deal that is escalated tells its managers of an edit
    assert (await stage.card("$1,900")).id < later.id
    await stage.card("thread was deleted")
    await eventually(lambda: live.count("rooms") == 0)
