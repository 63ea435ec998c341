import re
import sqlite3
from contextlib import closing

import pytest

from bot.chat.responding import CANNOT_SAVE, NOT_SAVED
from bot.mood.messages import EVENTS
from bot.voice.compose import help_pointer
from tests.support.cli import beside
from tests.support.live import eventually, reply_to
from tests.support.spans import WORK


def from_bot(channel):
    return [message for message in channel.messages if message.author.bot]


async def mood(live):
    return (await live.request("GET", "/v1/mood")).body["emotions"]


async def test_killed_for_two_days_it_is_lonelier_greets_warmly_and_cheers_up(live):
    ada = live.ada
    await live.join()
    await reply_to(ada, "thanks, you're great")
    before = await mood(live)
    await live.bot.kill()
    await live.bot.advance(2 * 86_400)
    await live.bot.start()
    lonely = await mood(live)
    assert (before["loneliness"], lonely["loneliness"] > 0.8, await mood(live)) == (0.4, True, lonely)
    assert re.search("back|again", (await reply_to(ada, "hello, I missed you!")).text)
    cheered = await mood(live)
    assert (cheered["loneliness"] < 0.5, cheered["excitement"] > 0.6) == (True, True)

    assert (await ada.command("mood show")).files
    assert EVENTS["reunion"] in (await ada.command("mood history", type="reunion")).text
    await ada.command("mood snapshot", name="cheered")
    (choice, *_) = await ada.autocomplete("mood restore", "snapshot", "che")
    await ada.command("mood restore", snapshot=choice)
    assert ("restored",) in live.rows("SELECT type FROM mood_log")
    assert await live.bot.stop() == 0
    assert {"startup", "shutdown"} < {kind for (kind,) in live.rows("SELECT kind FROM mood_snapshots")}


async def test_dms_written_while_it_was_down_are_answered_once_and_in_order(live):
    ada = live.ada
    assert "`/start`" in (await reply_to(ada, "hello?")).text
    assert help_pointer() in (await reply_to(ada, "I want to end my life")).text
    assert [live.count(table) for table in ("members", "inbox", "chat_turns", "outbox")] == [0, 0, 0, 0]
    await live.join()
    await live.bot.kill()
    missed = [await ada.say(text) for text in ("are you a bot?", "thanks", "good night")]
    live.discord.nonce_window = 0
    unconfirmed = live.discord.hang("POST", "/messages")
    await live.bot.start()
    await ada.say("one more")  # it must not move the cursor past the others
    await unconfirmed.wait()
    await live.restart()
    await eventually(lambda: live.count("chat_turns") == 4)
    await live.until_delivered()
    await live.restart()
    await reply_to(ada, "still there?")
    assert len(from_bot(ada.dm)) == 2 + 4 + 1
    quoted = [
        r.body.get("message_reference", {}).get("message_id")
        for r in live.discord.requests
        if r.path.endswith("/messages") and r.body
    ]
    assert quoted[2:5] == [message.id for message in missed]


async def test_a_restore_does_not_answer_old_dms_again(live, tmp_path):
    await live.join()
    await beside(live.bot, "backup", "--to", tmp_path / "backup")
    await reply_to(live.ada, "hello")
    await live.bot.kill()
    await beside(live.bot, "restore", tmp_path / "backup")
    await live.bot.start()
    await reply_to(live.ada, "thanks")
    await live.until_delivered()
    assert len(from_bot(live.ada.dm)) == 2


async def test_mentions_are_answered_where_the_server_allows_and_without_figures(live):
    ada, general, lounge = live.ada, live.server.channel, live.server.add_channel("lounge")
    mira, me = live.discord.add_person("Mira", live.server), f"<@{live.discord.bot.id}>"
    staff = live.server.add_role("Staff", "manage_guild", members=(mira,))
    await live.join()
    await live.spend(WORK)
    assert "55" not in (await reply_to(ada, f"{me} how am I doing?", general)).text
    private = await ada.command("chat", where=general, message="how am I doing?")
    assert (private.ephemeral, "**55**" in private.text) == (True, True)

    assert lounge.mention in (await mira.command("server chat", where=general, channel=lounge)).text
    await ada.say(f"{me} hello", general)
    await ada.say("no mention", lounge)
    await reply_to(ada, f"{me} hello", lounge.add_thread("chat", private=False))
    await mira.command("server chat", where=general, role=staff)
    await ada.say(f"{me} hello", lounge)
    assert "`/start`" in (await reply_to(mira, me, lounge)).text
    assert (len(from_bot(general)), len(from_bot(lounge)), live.count("chat_turns")) == (1, 1, 3)


@pytest.mark.sqlite_only
async def test_while_saving_fails_chat_answers_and_says_so_and_a_start_reads_past_that(live):
    await live.join()
    with closing(sqlite3.connect(live.bot.data_dir / "daykeeper.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        paused, grave = [
            (await reply_to(live.ada, text)).text for text in ("pause for an hour", "I want to die")
        ]
    assert CANNOT_SAVE in paused
    assert NOT_SAVED in paused
    assert help_pointer() in grave
    await live.restart()
    # The cursor passes the bot's own messages too, so that the next start reads none of them.
    cursor = (live.ada.dm.messages[-1].id, live.ada.dm.id)
    await eventually(lambda: live.rows("SELECT dm_cursor, dm_channel_id FROM conversations") == [cursor])
    await reply_to(live.ada, "hello")
    await live.until_delivered()
    assert (len(from_bot(live.ada.dm)), live.count("breaks")) == (3, 0)


async def test_a_receipt_has_an_undo_that_only_its_owner_can_press_and_that_survives_a_restart(live):
    ada, mira = live.ada, live.discord.add_person("Mira", live.server)
    await live.join()
    receipt = await reply_to(ada, f"<@{live.discord.bot.id}> remind me at 5 to stretch", live.server.channel)
    await live.restart()
    assert (await mira.press(receipt, "Undo")).ephemeral
    assert live.count("reminders") == 1
    assert (await ada.press(receipt, "Undo")).id == receipt.id
    assert live.count("reminders") == 0


async def test_a_question_under_chat_is_answered_by_its_button(live):
    await live.join()
    question = await live.ada.command("chat", message="you are sending too many messages")
    await live.ada.press(question, "No nudges")
    assert live.rows("SELECT updates FROM members") == [("card",)]


@pytest.mark.parametrize("accepted", [False, True])
async def test_a_kill_between_the_message_and_its_reply_gives_one_change_and_one_reply(live, accepted):
    await live.join()
    await reply_to(live.ada, "hello")
    live.discord.nonce_window = 0
    if accepted:
        unconfirmed = live.discord.hang("POST", "/messages")
    await live.ada.say("could you put the ironing on my to do list")
    if accepted:
        await unconfirmed.wait()
    await live.restart()
    await eventually(lambda: live.count("tasks") == 1)
    await live.until_delivered()
    await reply_to(live.ada, "thanks")
    assert (len(from_bot(live.ada.dm)), live.count("tasks")) == (3, 1)


async def test_in_a_channel_the_pointer_to_help_goes_by_dm_where_dms_are_open(live):
    general, cry = live.server.channel, f"<@{live.discord.bot.id}> I want to kill myself"
    stranger = live.discord.add_person("Mira", live.server)
    await live.join()
    for person in (live.ada, stranger):
        assert help_pointer() not in (await reply_to(person, cry, general)).text
        assert help_pointer() in from_bot(person.dm)[-1].text
        person.dms_open = False
        assert help_pointer() in (await reply_to(person, cry, general)).text


async def test_the_gentle_question_has_a_button_that_shows_help_to_the_presser_alone(live):
    await live.join()
    question = await reply_to(
        live.ada, f"<@{live.discord.bot.id}> I can't do this anymore", live.server.channel
    )
    shown = await live.ada.press(question, "Where to get help")
    assert (shown.ephemeral, help_pointer() in shown.text) == (True, True)


async def test_the_leaderboard_is_joined_and_shown_in_chat_and_a_channel_sees_only_a_button(live):
    ada, general = live.ada, live.server.channel
    await live.join()
    await live.spend(WORK)
    await ada.command("chat", where=general, message="put me on the leaderboard")
    assert "Ada" in (await ada.command("chat", where=general, message="show the leaderboard")).text
    offer = await reply_to(ada, f"<@{live.discord.bot.id}> show the leaderboard", general)
    board = await ada.press(offer, "Show it")
    assert ("Ada" in offer.text, board.ephemeral, "Ada" in board.text) == (False, True, True)
