import re
import sqlite3
from contextlib import closing

import pytest

from bot.messages.chat.compose import help_pointer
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
    assert re.search("back|again", (await reply_to(ada, "hello!")).text)
    cheered = await mood(live)
    assert (cheered["loneliness"] < 0.5, cheered["excitement"] > 0.6) == (True, True)

    assert (await ada.command("mood show")).files
    assert "You came back" in (await ada.command("mood history", type="reunion")).text
    await ada.command("mood snapshot", name="cheered")
    (choice, *_) = await ada.autocomplete("mood restore", "snapshot", "che")
    assert "again" in (await ada.command("mood restore", snapshot=choice)).text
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
    assert quoted[2:5] == [str(message.id) for message in missed]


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
    assert ("nothing was changed" in paused, "Not saved" in paused, help_pointer() in grave) == (
        True,
        True,
        True,
    )
    await live.restart()
    # The cursor passes the bot's own messages too, so that the next start reads none of them.
    cursor = (live.ada.dm.messages[-1].id, live.ada.dm.id)
    await eventually(lambda: live.rows("SELECT dm_cursor, dm_channel_id FROM conversations") == [cursor])
    await reply_to(live.ada, "hello")
    await live.until_delivered()
    assert (len(from_bot(live.ada.dm)), live.count("breaks")) == (3, 0)
