"""Every message is shown once, whatever Discord or a kill does to the request that carries it."""

import pytest
from PIL import Image

from tests.support.live import eventually, token_in
from tests.support.spans import WORK

POST = ("POST", r"/channels/\d+/messages")
REPLY = ("PATCH", "@original")
SPAN = {"start": "2026-03-04T09:45", "seconds": 900, "app": WORK}


async def join(live, person=None):
    """With a source that has been heard before, so that no word about its first delivery comes between."""
    token = await live.join(person)
    live.write("UPDATE sources SET heard_at = created_at")
    return token


def posts(live):
    return [
        request
        for request in live.discord.requests
        if request.method == "POST" and "/messages" in request.path
    ]


@pytest.mark.parametrize("arrived", [False, True])
async def test_a_kill_around_the_reply_shows_it_once(live, arrived):
    await join(live)
    hit = live.discord.hang(*REPLY, after_accepting=arrived)
    asked = await live.ada.begin("focus pause")
    await hit.wait()
    await live.restart()
    await live.until_delivered()
    assert len(asked.answers) == 1
    assert "Paused" in asked.message.text
    assert live.count("breaks") == 1


@pytest.mark.parametrize("arrived", [False, True])
async def test_a_kill_around_a_dm_shows_it_once_even_after_its_nonce_has_expired(live, arrived):
    await join(live)
    live.discord.nonce_window = 0
    hit = live.discord.hang(*POST, after_accepting=arrived)
    await live.post(SPAN)
    await hit.wait()
    await live.restart()
    await live.until_delivered()
    await live.spend(WORK)
    (card,) = live.ada.dm.messages
    assert "Meter 61" in card.text


async def test_the_nonce_covers_a_message_that_history_does_not_show(live):
    await join(live)
    hit = live.discord.hang(*POST)
    await live.post(SPAN)
    await hit.wait()
    live.ada.dm.messages[0].content = "still on its way"
    await live.restart()
    await live.until_delivered()
    assert (len(posts(live)), len(live.ada.dm.messages)) == (2, 1)


async def test_errors_and_dropped_connections_are_retried_in_order(live):
    await join(live)
    await live.ada.command("settings", messages="every")
    live.discord.nonce_window = 0
    live.discord.fail(*POST, status=429)
    live.discord.fail(*POST, status=503)
    live.discord.drop(*POST)
    live.discord.drop(*REPLY, after_accepting=False)
    await live.post(SPAN)
    assert "Done for today" in (await live.ada.command("focus done")).text
    await live.until_delivered()
    assert [bool(message.embeds) for message in live.ada.dm.messages] == [True, False]


async def test_an_event_that_comes_twice_is_applied_once_also_across_a_restart(live):
    await join(live)
    asked = await live.ada.begin("source add", kind="generic")
    await asked.redeliver()
    await asked.answered()
    await live.restart()
    await asked.redeliver()
    await live.ada.command("focus done")
    assert (live.count("sources"), len(asked.answers)) == (2, 1)


async def test_a_secret_is_never_saved_so_after_a_kill_the_reply_offers_a_new_one(live):
    await live.ada.command("start", timezone="UTC")
    hit = live.discord.hang(*REPLY, after_accepting=False)
    asked = await live.ada.begin("source add", kind="generic")
    await hit.wait()
    assert "dk_" not in str(live.rows("SELECT * FROM outbox"))
    await live.restart()
    renewed = await live.ada.press(await asked.answered(), "Make a new token")
    assert (await live.post(token=token_in(renewed))).status == 200
    assert live.count("sources") == 1


async def test_a_secret_that_was_shown_just_before_a_kill_stays_shown(live):
    await live.ada.command("start", timezone="UTC")
    hit = live.discord.hang(*REPLY)
    asked = await live.ada.begin("source add", kind="generic")
    await hit.wait()
    await live.restart()
    await live.until_delivered()
    assert (await live.post(token=token_in(asked.message))).status == 200


async def test_closed_dms_are_tried_once_and_the_next_command_offers_a_channel(live):
    ada, general = live.ada, live.server.channel
    await join(live)
    ada.dms_open = False
    await live.spend(WORK, WORK, WORK)
    assert len(posts(live)) == 1
    told = await ada.command("source list", where=general)
    assert "DMs" in told.text
    await ada.choose(told, general)
    assert live.rows("SELECT channel_id, unreachable FROM members")[0][:] == (general.id, 0)
    await live.spend(WORK)
    assert "Meter 73" in general.messages[0].text
    assert "DMs" not in (await ada.command("source list", where=general)).text


async def test_a_channel_that_the_bot_cannot_use_is_refused_or_reported(live):
    ada, desk = live.ada, live.server.add_channel("desk")
    await join(live)
    desk.deny("embed_links")
    assert "Embed Links" in (await ada.command("settings", where=desk, channel=desk)).text
    desk.allow("embed_links")
    await ada.command("settings", where=desk, channel=desk)
    desk.deny("send_messages")
    await live.spend(WORK, WORK)
    assert len(posts(live)) == 1
    assert "can't post in" in (await ada.command("help")).text
    await ada.command("settings", dm=True)
    await live.spend(WORK)
    assert "Meter 67" in ada.dm.messages[0].text


async def test_a_destination_that_hangs_holds_up_no_other(live):
    bob = live.discord.add_person("Bob", live.server)
    await join(live)
    hit = live.discord.hang("POST", f"/channels/{live.ada.dm.id}/messages", after_accepting=False, times=99)
    await live.post(SPAN)
    await hit.wait()
    await live.post(SPAN, token=await join(live, bob))
    await eventually(lambda: bob.dm.messages)
    assert live.ada.dm.messages == []


async def test_after_downtime_a_stale_nudge_is_dropped_and_the_card_is_not(live):
    await join(live)
    await live.ada.command("settings", messages="every")
    hit = live.discord.hang(*POST, after_accepting=False)
    await live.post(SPAN)
    await hit.wait()
    await live.bot.kill()
    await live.bot.advance(3600)
    await live.bot.start()
    await live.until_delivered()
    assert [bool(message.embeds) for message in live.ada.dm.messages] == [True]


async def test_a_personas_picture_goes_with_the_card_and_the_words_go_alone_where_it_fails(unstarted):
    live, picture = unstarted, unstarted.bot.data_dir / "a.png"
    live.may_log_errors = True
    picture.parent.mkdir()
    Image.new("RGB", (8, 8)).save(picture)
    persona = (
        "personas: [{id: a, name: Mika, personality: calm, images: {neutral: a.png}}]\nactive_persona: a"
    )
    (picture.parent / "personas.yaml").write_text(persona)
    await live.bot.start()
    await join(live)
    await live.spend(WORK)
    (card,) = live.ada.dm.messages
    assert card.files
    picture.write_text("not a picture")
    await live.spend(WORK)
    assert ("Meter 61" in card.text, card.files) == (True, {})


async def test_members_who_share_a_thread_each_keep_their_own_card_also_once_it_is_archived(live):
    ada, bob = live.ada, live.discord.add_person("Bob", live.server)
    tokens = [await join(live, person) for person in (ada, bob)]
    thread = live.server.channel.add_thread("ours", ada, bob, live.discord.bot)
    for person, token in zip((ada, bob), tokens, strict=True):
        await person.command("settings", where=live.server.channel, channel=thread)
        live.discord.drop(*POST, after_accepting=False)
        await live.post(SPAN, token=token)
        await thread.wait_for(lambda message, person=person: message.content == f"<@{person.id}>")
    thread.archive()
    await live.spend(WORK)
    assert ["Meter 61" in message.text for message in thread.messages] == [False, False, True]
    assert "50083" in live.discord.violations.pop()
