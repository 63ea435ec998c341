from contextlib import asynccontextmanager

import aiohttp
import discord
import pytest

from playground.standin.protocol import GatewayIntent
from playground.standin.server import StandIn
from tests.playground.conftest import connected
from tests.playground.sample_bot import SampleBot


@asynccontextmanager
async def connect_gateway(standin, op=2, **data):
    async with aiohttp.ClientSession() as session, session.ws_connect(standin.gateway_url) as socket:
        assert (await socket.receive_json())["op"] == 10
        await socket.send_json({"op": op, "d": {"token": standin.token, "intents": 0} | data})
        yield socket


@pytest.mark.parametrize(
    ("settings", "identify", "code"),
    [
        ({}, {"token": "wrong"}, 4004),
        ({"logins_left": 0}, {}, 4004),
        ({"privileged_intents": False}, {"intents": GatewayIntent.message_content}, 4014),
        ({}, {"shard": [2, 2]}, 4010),
    ],
)
async def test_a_refused_login(standin, settings, identify, code):
    vars(standin).update(settings)

    async with connect_gateway(standin, **identify) as socket:
        assert (await socket.receive()).data == code


async def test_a_wrong_token_fails_over_rest(standin):
    async with SampleBot(standin.api_url, standin.gateway_url) as bot:
        with pytest.raises(discord.LoginFailure):
            await bot.login("wrong")


async def test_heartbeats_are_acknowledged_and_silence_ends_the_session(standin):
    async with connect_gateway(standin) as socket:
        await socket.receive_json()
        standin.gateway.heartbeat_seconds = 0.01
        await socket.send_json({"op": 1, "d": 1})

        assert (await socket.receive_json())["op"] == 11
        assert (await socket.receive()).data == 4009


async def test_a_resumed_session_gets_what_it_missed_and_a_new_one_does_not(standin, ada):
    async with connect_gateway(standin, intents=GatewayIntent.dm_messages) as socket:
        session_id = (await socket.receive_json())["d"]["session_id"]
        await standin.close_gateway(4000)
    await ada.say("missed")

    async with connect_gateway(standin, op=6, session_id=session_id, seq=1) as socket:
        assert [(await socket.receive_json())["t"] for _ in range(2)] == ["MESSAGE_CREATE", "RESUMED"]
    async with connect_gateway(standin, op=6, session_id=session_id, seq=3) as socket:
        assert (await socket.receive_json())["op"] == 9  # A clean close ended the session.
    async with connect_gateway(standin, intents=GatewayIntent.dm_messages) as socket:
        await socket.receive_json()
        await ada.say("live")
        assert (await socket.receive_json())["d"]["content"] == "live"
    assert standin.identifies == 2


async def test_content_is_withheld_except_in_dms_and_mentions(standin, client, ada, hall):
    await ada.say("secret", where=hall.channel)
    await ada.say(standin.bot.mention, where=hall.channel)
    await ada.say("direct")

    assert [(await client.received.get()).content for _ in range(3)] == ["", standin.bot.mention, "direct"]


async def test_events_follow_the_intents(standin, ada, hall):
    intents = discord.Intents(guilds=True, members=True, guild_messages=True, message_content=True)
    async with connected(standin, intents) as bot:
        await ada.say("direct")
        await ada.say("public", where=hall.channel)

        assert (await bot.received.get()).content == "public"
        assert bot.get_guild(hall.id).get_member(ada.id).display_name == "Ada"
        assert bot.application.flags.gateway_message_content_limited


def test_ids_are_the_same_in_every_run():
    def ids():
        standin = StandIn()
        guild = standin.add_server("Study Hall")
        ada, namesake = standin.add_person("Ada"), standin.add_person("Ada")
        return [standin.application_id, guild.id, guild.channel.id, ada.id, ada.dm.id, namesake.id]

    assert ids() == ids()
    assert len(set(ids())) == 6
