"""What the adapter, and sending once, assume of discord.py. A failure here means that the library changed."""

import asyncio

import aiohttp
import discord
import pytest

from bot.core.messages import Button, ChannelMenu, Menu, Message
from bot.discord_io import private_api
from bot.discord_io.api import DiscordApi
from bot.discord_io.payload import Payload
from tests.playground.conftest import (
    ada,  # noqa: F401
    client,  # noqa: F401
    hall,  # noqa: F401
    standin,  # noqa: F401
)
from tests.support.live import eventually

# ruff: noqa: F811

CONTROLS = (
    (Button("Yes", "yes"), Button("No", "no")),
    (Menu("Pick", "pick", (("One", "1"),)),),
    (ChannelMenu("Where", "where"),),
)


@pytest.fixture
async def api(client):
    api = DiscordApi(client)
    yield api
    await api.close()


def new_client():
    return discord.Client(intents=discord.Intents(guilds=True))


async def deferred(ada, client):
    asked = await ada.begin("ignore")
    interaction = await client.ignored.get()
    await interaction.response.defer(thinking=True)
    return asked, interaction.token


async def test_a_login_goes_to_the_set_address_and_can_follow_a_failed_one(standin):
    private_api.set_endpoints(standin.api_url, standin.gateway_url)
    standin.fail("GET", "/users/@me$", 503)
    async with new_client() as client:
        with pytest.raises(discord.DiscordServerError):
            await client.login(standin.token)
        connector = client.http.connector
        await private_api.close_session(client)
        assert connector.closed

        await client.login(standin.token)
        assert await private_api.recommended_shard_count(client) == 1
        connecting = asyncio.create_task(client.connect())
        await asyncio.wait_for(client.wait_for("connect"), 20)
    await connecting


async def test_no_package_for_voice_is_asked_for(caplog, monkeypatch):
    for flag in ("warn_nacl", "warn_dave"):
        monkeypatch.setattr(discord.VoiceClient, flag, True)
    private_api.silence_voice_warnings()
    new_client()
    assert caplog.records == []


async def test_a_request_that_hangs_is_given_up(standin, api, ada, monkeypatch):
    monkeypatch.setattr(private_api, "TIMEOUT", aiohttp.ClientTimeout(sock_read=0.01))
    standin.hang("POST", "/users/@me/channels")
    with pytest.raises(aiohttp.ServerTimeoutError):
        await asyncio.wait_for(api.open_dm(ada.id), 20)


async def test_giving_up_on_a_request_during_a_global_rate_limit_blocks_no_later_one(
    standin, client, api, ada
):
    standin.fail("POST", "/users/@me/channels", 429, retry_after=60, scope="global")
    waiting = asyncio.create_task(api.open_dm(ada.id))
    await eventually(lambda: not client.http._global_over.is_set())
    waiting.cancel()

    assert await asyncio.wait_for(api.open_dm(ada.id), 10) == ada.dm.id


async def test_only_the_servers_of_one_shard_are_forgotten(client, hall):
    private_api.forget_guilds(client, 1)
    assert [guild.id for guild in client.guilds] == [hall.id]
    private_api.forget_guilds(client, 0)
    assert list(client.guilds) == []


async def test_an_interaction_is_answered_from_its_token_alone(standin, client, api, ada):
    asked, token = await deferred(ada, client)
    assert not await api.was_answered(token)
    await api.reply(token, Payload(Message("first")))
    assert await api.was_answered(token)
    assert asked.message.text == "first"
    await api.follow_up(token, Payload(Message("second")))
    follow_up = standin.requests[-1].response
    assert (follow_up["content"], follow_up["flags"]) == (
        "second",
        discord.MessageFlags(ephemeral=True).value,
    )


def test_the_name_of_the_original_response_is_not_escaped():
    route = discord.http.Route("GET", "/messages/{message_id}", message_id=private_api.ORIGINAL_RESPONSE)
    assert route.url.endswith("/messages/@original")


async def test_a_repeated_nonce_shows_one_message(api, ada):
    first, second = [await api.send(ada.dm.id, Payload(Message("once")), "nonce") for _ in range(2)]
    assert (first, len(ada.dm.messages)) == (second, 1)


async def test_the_library_keeps_no_view_that_was_sent(client, api, ada):
    payload, (_, token) = Payload(Message("Choose", rows=CONTROLS)), await deferred(ada, client)
    await api.edit(await api.send(ada.dm.id, payload, "nonce"), payload)
    await api.reply(token, payload)
    await api.follow_up(token, payload)

    assert [len(row["components"]) for row in ada.dm.messages[-1].components] == [2, 1, 1]
    store = client._connection._view_store
    assert (store._views, store._synced_message_views) == ({}, {})


async def test_a_member_is_found_by_name_with_a_role_that_the_library_has_not_heard_of(
    client, api, hall, ada
):
    guild = await client.fetch_guild(hall.id)
    role = hall.add_role("New", members=(ada,))
    (found,) = await private_api.search_members(guild, "ad")
    assert (found.id, guild.get_role(role.id)) == (ada.id, None)
    assert private_api.role_ids(found) == {role.id}


async def test_a_thread_is_asked_for_only_once(standin, client, api, hall):
    channel = client.get_channel(hall.channel.id)
    thread = await api.create_private_thread(channel, "first")
    assert (thread.is_private(), standin.requests[-1].body["invitable"]) == (True, False)

    standin.fail("POST", "/threads$", 502, after_accepting=True)
    with pytest.raises(discord.HTTPException):
        await api.create_private_thread(channel, "second")
    assert [each.name for each in hall.threads] == ["first", "second"]
