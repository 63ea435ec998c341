import asyncio

import aiohttp
import discord
import pytest

from tests.playground.sample_bot import picture


@pytest.fixture
def general(client, hall):
    return client.get_channel(hall.channel.id)


@pytest.fixture
def path(hall):
    return f"/channels/{hall.channel.id}/messages"


async def test_send_edit_fetch_and_delete(standin, general, hall):
    embed = discord.Embed().set_image(url="attachment://chart.png")
    sent = await general.send("one", embed=embed, file=picture())
    assert sent.embeds[0].image.url.startswith(standin.base_url)

    await sent.edit(content="two", attachments=[picture()])
    kept = await hall.channel.wait_for(lambda message: message.content == "two")
    assert (kept.edits, len(kept.attachments)) == (1, 1)
    await sent.edit(embed=None, attachments=[])
    assert kept.files == {}

    await sent.delete()
    with pytest.raises(discord.NotFound, match="10008"):
        await general.fetch_message(sent.id)


async def test_history_pages_both_ways_without_ephemeral_messages(general, ada, hall):
    sent = [await ada.say(str(number), where=hall.channel) for number in range(130)]
    await ada.command("focus today", where=hall.channel)

    after = [message.content async for message in general.history(after=sent[9], limit=None)]
    before = [message.content async for message in general.history(before=sent[9], limit=2)]

    assert after == [str(number) for number in range(10, 130)]
    assert before == ["8", "7"]


async def test_a_nonce_holds_only_when_enforced_and_only_for_its_window(standin, api, path, hall):
    body = {"content": "hi", "nonce": "n", "enforce_nonce": True}
    assert await api("POST", path, body) == await api("POST", path, body)
    assert "nonce" not in (await api("GET", path))[1][0]

    await api("POST", path, body | {"enforce_nonce": False})
    standin.nonce_window = 0
    await api("POST", path, body)
    assert len(hall.channel.messages) == 3


async def test_a_nonce_whose_message_was_deleted(api, path):
    body = {"content": "hi", "nonce": "n", "enforce_nonce": True}
    _, sent = await api("POST", path, body)
    await api("DELETE", f"{path}/{sent['id']}")

    assert (await api("POST", path, body))[1]["code"] == 10008


@pytest.mark.parametrize(
    ("permission", "code"),
    [("view_channel", 50001), ("send_messages", 50013), ("embed_links", 50013), ("attach_files", 50013)],
)
async def test_a_missing_permission(general, hall, permission, code):
    hall.channel.deny(permission)
    with pytest.raises(discord.Forbidden, match=str(code)):
        await general.send(embed=discord.Embed(title="x"), file=picture())

    hall.channel.allow(permission)
    await general.send(embed=discord.Embed(title="x"), file=picture())
    assert len(hall.channel.messages) == 1


async def test_history_is_empty_without_its_permission(api, path, ada, hall):
    sent = await ada.say("hi", where=hall.channel)
    hall.channel.deny("read_message_history")

    assert await api("GET", path) == (200, [])
    assert (await api("GET", f"{path}/{sent.id}"))[1]["code"] == 50001


async def test_closed_dms_and_unknown_channels(client, ada):
    dm = await client.create_dm(discord.Object(ada.id))
    ada.dms_open = False

    with pytest.raises(discord.Forbidden, match="50007"):
        await dm.send("hi")
    with pytest.raises(discord.NotFound, match="10003"):
        await client.fetch_channel(1)


async def test_archived_and_locked_threads(standin, api, hall):
    thread = hall.channel.add_thread("deal", standin.bot)
    path = f"/channels/{thread.id}/messages"
    _, sent = await api("POST", path, {"content": "hi"})

    thread.archive()
    assert (await api("PATCH", f"{path}/{sent['id']}", {"content": "x"}))[1]["code"] == 50083
    await api("POST", path, {"content": "again"})
    assert not thread.archived
    thread.archive(locked=True)
    assert (await api("POST", path, {"content": "again"}))[1]["code"] == 160005


async def test_the_sixth_message_to_a_channel_is_limited(api, path):
    answers = [await api("POST", path, {"content": "hi"}) for _ in range(6)]

    assert [status for status, _ in answers] == [200] * 5 + [429]
    assert not answers[5][1]["global"]
    assert (api.headers["X-RateLimit-Remaining"], "Via" in api.headers) == ("0", True)


async def test_the_global_limit_spares_interactions(api, monkeypatch):
    monkeypatch.setattr("playground.standin.rest.GLOBAL_LIMIT", (3, 600))
    answers = [await api("GET", "/users/@me") for _ in range(4)]

    assert [status for status, _ in answers] == [200, 200, 200, 429]
    assert answers[3][1]["global"]
    assert (await api("POST", "/interactions/1/x/callback", {"type": 5}))[1]["code"] == 10062


async def test_injected_failures_happen_as_often_as_asked(standin, general, hall, path):
    standin.fail("POST", r"/channels/\d+/messages", status=403, code=50013)
    standin.fail("POST", r"/channels/\d+/messages", status=429, times=2, retry_after=0)

    with pytest.raises(discord.Forbidden):
        await general.send("refused")
    await general.send("retried")

    assert [request.status for request in standin.requests if request.path == path] == [403, 429, 429, 200]
    assert [message.content for message in hall.channel.messages] == ["retried"]


@pytest.mark.parametrize("accepted", [True, False])
async def test_a_dropped_or_hanging_request(standin, api, path, hall, accepted):
    standin.drop("POST", path, after_accepting=accepted)
    hit = standin.hang("POST", path, after_accepting=accepted)

    with pytest.raises(aiohttp.ClientError):
        await api("POST", path, {"content": "dropped"})
    hanging = asyncio.create_task(api("POST", path, {"content": "hung"}))
    await hit.wait()

    assert not hanging.done()
    assert len(hall.channel.messages) == 2 * accepted
    hanging.cancel()
