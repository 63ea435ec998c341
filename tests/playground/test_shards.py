"""Several connections at once, each with its own shard, as several processes of one bot make them."""

import pytest

from playground.standin.protocol import COMMAND, GatewayIntent
from tests.playground.test_gateway import connect_gateway

EVERYTHING = (
    GatewayIntent.guilds
    | GatewayIntent.guild_messages
    | GatewayIntent.dm_messages
    | GatewayIntent.message_content
)


@pytest.fixture
def guilds(standin):
    return [standin.add_server(name, shard=(index, 2)) for index, name in enumerate(("Even", "Odd"))]


def shard(standin, index):
    return connect_gateway(standin, shard=[index, 2], intents=EVERYTHING)


async def events(socket):
    """All that has been sent so far: the answer to a heartbeat queues up behind it."""
    await socket.send_json({"op": 1, "d": None})
    found = []
    while (frame := await socket.receive_json())["op"] == 0:
        found.append((frame["t"], frame["d"].get("guild_id") or frame["d"].get("name")))
    return found


def use_a_command(standin, person, channel):
    return standin.interactions.start(COMMAND, person, channel, {}, "today")


@pytest.mark.parametrize("count", [1, 2, 3, 16])
def test_a_guild_falls_on_the_shard_that_was_asked_for(standin, count):
    ids = [standin.add_server("Twin", shard=(index, count)).id for index in range(count) for _ in range(2)]

    assert [(guild_id >> 22) % count for guild_id in ids] == sorted([*range(count)] * 2)
    assert len(set(ids)) == len(ids)


async def test_each_shard_gets_its_own_guilds_and_the_first_gets_the_dms(standin, guilds):
    async with shard(standin, 0) as first, shard(standin, 1) as second:
        for socket, guild in zip((first, second), guilds, strict=True):
            assert (await socket.receive_json())["d"]["guilds"] == [
                {"id": str(guild.id), "unavailable": True}
            ]
            assert await events(socket) == [("GUILD_CREATE", guild.name)]
        assert standin.gateway.connected_shards == [0, 1]

        for channel in (guilds[0].channel, guilds[1].channel, standin.owner.dm):
            await standin.owner.say("hello", channel)
            use_a_command(standin, standin.owner, channel)
        standin.add_server("Late", shard=(1, 2))

        even, odd, direct = (
            [("MESSAGE_CREATE", guild_id), ("INTERACTION_CREATE", guild_id)]
            for guild_id in (str(guilds[0].id), str(guilds[1].id), None)
        )
        assert await events(first) == even + direct
        assert await events(second) == [*odd, ("GUILD_CREATE", "Late")]


async def test_what_happens_on_a_shard_without_a_connection_reaches_nobody(standin, guilds):
    standin.response_deadline = 0.01
    async with shard(standin, 0) as first:
        await events(first)
        await standin.owner.say("anyone?", guilds[1].channel)
        with pytest.raises(TimeoutError, match="did not respond"):
            await use_a_command(standin, standin.owner, guilds[1].channel).answered()

        async with shard(standin, 1) as second:
            assert [name for name, _ in await events(second)] == ["READY", "GUILD_CREATE"]
        assert await events(first) == []
    assert not standin.violations


async def test_two_processes_that_hold_one_shard_both_get_its_events(standin, guilds):
    async with shard(standin, 0) as one, shard(standin, 0) as other:
        await events(one), await events(other)
        await standin.owner.say("hello")

        assert await events(one) == await events(other) == [("MESSAGE_CREATE", None)]
        assert standin.gateway.connected_shards == [0, 0]


async def test_a_login_too_soon_after_another_is_told_to_try_again(standin):
    standin.identify_interval = 60
    async with shard(standin, 0) as first:
        await events(first)
        async with shard(standin, 1) as second:
            assert await second.receive_json() == {"op": 9, "d": False, "s": None, "t": None}
            assert standin.gateway.connected_shards == [0]
