"""Menus, voice, webhooks, members, roles and threads, as discord.py sees them."""

import discord
import pytest

from playground.standin.errors import ApiError, ClientRefusal
from tests.playground.conftest import connected


async def test_a_message_menu_is_given_content_that_the_gateway_withholds(client, ada, hall):
    sent = await ada.say("secret", where=hall.channel)

    assert (await client.received.get()).content == ""
    assert (await ada.use_menu("Quote this", sent)).content == "Quoted secret"
    with pytest.raises(ClientRefusal):
        await ada.use_menu("Another", sent)


async def test_joining_moving_deafening_and_leaving_voice(client, ada, hall):
    library, away = hall.add_voice_channel("Library"), hall.add_voice_channel("Away", afk=True)

    async def after(change):
        await change
        member, _, state = await client.wait_for("voice_state_update", timeout=20)
        return member.id, state.channel and state.channel.name, state.self_deaf, state.afk

    assert await after(ada.join_voice(library)) == (ada.id, "Library", False, False)
    assert await after(ada.deafen()) == (ada.id, "Library", True, False)
    assert await after(ada.join_voice(away)) == (ada.id, "Away", True, True)
    assert (await after(ada.leave_voice()))[1] is None


async def test_a_new_session_learns_who_is_in_voice_and_can_write_there(standin, ada, hall):
    library = hall.add_voice_channel("Library")
    await ada.join_voice(library)

    async with connected(standin) as bot:
        room = bot.get_channel(library.id)
        await room.send("Welcome")

        assert [member.id for member in room.members] == [ada.id]
        assert library.messages[0].content == "Welcome"


async def test_voice_events_need_their_intent(standin, ada, hall):
    library = hall.add_voice_channel("Library")
    async with connected(standin, discord.Intents(guilds=True, dm_messages=True)) as bot:
        await ada.join_voice(library)
        await ada.say("after the join")
        await bot.received.get()

        assert bot.get_channel(library.id).voice_states == {}


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_webhooks_content_needs_the_content_intent(standin, hall, allowed):
    standin.privileged_intents = allowed
    phone = hall.channel.add_webhook("Phone")
    intents = discord.Intents(guilds=True, guild_messages=True, message_content=allowed)
    async with connected(standin, intents) as bot:
        await phone.post("Unlocked", embeds=[{"title": "Battery"}])
        received = await bot.wait_for("message", timeout=20)

        for message in (received, await anext(received.channel.history())):
            assert message.webhook_id == phone.id
            assert (message.content, len(message.embeds)) == (("Unlocked", 1) if allowed else ("", 0))
    with pytest.raises(ApiError):
        await phone.post("x" * 2001)


@pytest.mark.parametrize(("on", "verified", "bits"), [(True, False, 2), (True, True, 1), (False, False, 0)])
async def test_the_applications_flags_report_the_content_intent(standin, api, on, verified, bits):
    standin.privileged_intents, standin.verified = on, verified

    assert (await api("GET", "/applications/@me"))[1]["flags"] >> 18 == bits


async def test_members_are_found_by_any_name_but_listed_only_with_the_intent(standin, client, hall, api):
    standin.members_intent = False
    ben = standin.add_person("Ben", hall, username="cooks.daily")
    hall.nicks[ben] = "Chef"

    for query in ("be", "COOKS", "chef"):
        _, found = await api("GET", f"/guilds/{hall.id}/members/search?query={query}")
        assert [each["user"]["id"] for each in found] == [str(ben.id)]
        assert [each.id for each in await client.get_guild(hall.id).query_members(query)] == [ben.id]
    assert (await api("GET", f"/guilds/{hall.id}/members"))[0] == 403


async def test_one_person_uses_the_menu_on_anothers_public_reply(standin, client, ada, hall):
    ben, team = standin.add_person("Ben", hall), hall.add_role("Team", members=(ada,))

    reply = await ada.command("invite", where=hall.channel, room=hall.add_voice_channel("Library"), role=team)

    assert reply.content == "Library for Team, by ['Team']"
    assert (await ben.choose(reply, ada)).content == "ben invited ada"


async def test_a_role_is_pinged_only_where_that_is_allowed_and_then_joins_the_thread(client, ada, hall):
    team = hall.add_role("Team", members=(ada,))
    sending = await client.get_channel(hall.channel.id).create_thread(name="deal")
    [thread] = hall.threads

    await sending.send(team.mention)
    team.mentionable = True
    await sending.send(team.mention, allowed_mentions=discord.AllowedMentions.none())
    assert ada not in thread.members
    await sending.send(team.mention)

    assert [message.pinged_roles for message in thread.messages] == [[], [], [team]]
    assert ada in thread.members


async def test_a_channel_for_one_role_is_hidden_from_others(standin, client, ada, hall):
    ben = standin.add_person("Ben", hall)
    private_channel = hall.add_channel("office", only_for=hall.add_role("Team", members=(ada,)))

    await ada.say("hello", where=private_channel)

    seen = (await client.received.get()).channel
    assert not seen.permissions_for(seen.guild.default_role).view_channel
    assert not private_channel.permissions_of(ben)


async def test_locking_and_listing_all_archived_threads_need_manage_threads(standin, client, hall, api):
    channel = client.get_channel(hall.channel.id)
    first, second, third = [await channel.create_thread(name=name) for name in "abc"]
    listing = f"/channels/{channel.id}/threads/archived/private?limit=2"
    with pytest.raises(discord.Forbidden):
        await first.edit(locked=True)
    assert (await api("GET", listing))[0] == 403

    hall.channel.allow("manage_threads")
    for thread in (second, third, first):
        await thread.edit(archived=True, locked=True)

    _, page = await api("GET", listing)
    assert ([each["name"] for each in page["threads"]], page["has_more"]) == (["a", "c"], True)
    joined = channel.archived_threads(private=True, joined=True, before=third)
    assert [each.name async for each in joined] == ["b", "a"]


async def test_edits_and_deletions_reach_the_bot(standin, client, ada, hall):
    thread = hall.channel.add_thread("deal", standin.bot, ada)
    sent = await ada.say("one", where=thread)

    await ada.edit(sent, f"{standin.bot.mention} two")
    assert (await client.wait_for("raw_message_edit", timeout=20)).message.content.endswith("two")
    await ada.delete(sent)
    assert (await client.wait_for("raw_message_delete", timeout=20)).message_id == sent.id
    thread.delete()
    assert (await client.wait_for("raw_thread_delete", timeout=20)).thread_id == thread.id
