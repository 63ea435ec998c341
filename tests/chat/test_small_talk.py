import re

import pytest

from bot.formats.phrases import built_in_phrases
from bot.messages.chat.lines import all_lines
from bot.services.chat import settings
from bot.services.flows import chat_recall
from bot.services.reminders import reminding
from domain.chat.names import introduction_in
from domain.chat.small_talk import Lately, in_context, situation_of
from domain.chat.understand import understand
from domain.memory.requests import Wish, request_in
from domain.refusal import Refusal
from domain.time import DAY, HOUR


def situation(text, **lately):
    lately = Lately(**lately)
    return situation_of(in_context(understand(text, built_in_phrases()), lately), lately)


def is_from(part, reply):
    return any(line.text[:-1] in reply for line in all_lines()[part])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("they said theyll call by friday", "told"),
        ("went for drinks with people from work", "on_going_out"),
        ("my sister called", "on_family"),
        ("my sister is an idiot", "bad_day"),
        ("feeling a bit better today", "pleased"),
        ("it was nice until i failed", "bad_day"),
        ("all my friends are busy with their partners", "lonely"),
        ("im not lonely", "told"),
        ("i didnt get the job", "let_down"),
        ("whats ur favourite food", "tastes"),
        ("can you be a bit nicer", "be_nicer"),
        ("good thanks", "fine"),
        ("👍", "agree"),
        ("switch my day to start at five", "other"),
        ("asdfghjk", "other"),
        ("shut up and ask me something, idiot", "insult"),
    ],
)
def test_everyday_talk_gets_a_reply_of_its_kind(text, expected):
    assert situation(text) == expected


@pytest.mark.parametrize(
    ("text", "lately", "alone", "then"),
    [
        ("another one", "joked", "told", "joke"),
        ("probably the sea", "asked", "told", "answered"),
        ("i really wanted it", "comforted", "told", "told_sadly"),
        ("whatever", "comforted", "insult", "told_sadly"),
    ],
)
def test_the_reply_before_changes_what_a_message_means(text, lately, alone, then):
    assert (situation(text), situation(text, **{lately: True})) == (alone, then)


async def test_a_sad_story_is_followed_until_the_talk_has_rested(desk):
    await desk.say("i didnt get the job")
    assert is_from("told_sadly", await desk.say("they went with someone internal"))
    await desk.say("whatever")
    assert (await desk.mood())["frustration"] == 0.5
    await desk.wait(HOUR)
    assert is_from("told", await desk.say("it starts in june"))


async def test_after_serious_talk_nothing_is_chatty(desk):
    await desk.say("my dad died")
    for text in ("my sister called", "im fine", "should i go"):
        assert is_from("other", await desk.say(text))


async def test_what_was_told_in_passing_answers_a_question_but_not_in_a_channel(desk):
    await desk.say("my cat Biscuit is sitting on my laptop")
    await desk.wait(2 * DAY)
    for _ in range(2):
        assert "On 4 March you wrote “my cat Biscuit is" in await desk.say("whats my cats name")
    assert "Biscuit" not in await desk.say("whats my cats name", public=True, channel=7)
    assert "Biscuit" not in await desk.say("what is a laptop?")
    assert is_from("not_told", await desk.say("when is my interview"))
    await desk.say("forget what i said about my cat")
    assert b"Biscuit" not in desk.stored_bytes()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Hello there! My name is Tom.", ("Tom", True)),
        ("call me noor pls", ("Noor", True)),
        ("im Noor btw", ("Noor", False)),
        ("call me later", None),
        ("call me tmrw", None),
        ("call me monday", None),
        ("I'm Back", None),
        ("im tired", None),
        ("call me @everyone", None),
    ],
)
def test_an_introduction_is_told_from_what_looks_like_one(text, found):
    assert introduction_in(text) == found


async def test_a_name_is_taken_only_where_it_is_sure(desk):
    await desk.say("I'm French")
    assert "French" not in await desk.say("hello")
    await desk.say("call me noor")
    assert await desk.say("whats my name") == "You're Noor."
    for forged in ("x" * 90, "Noor" + "!" * 60):
        with pytest.raises(Refusal):
            await desk.do(settings.call_me, forged)


async def test_only_their_own_time_is_told_and_only_in_private(desk):
    assert await desk.say("what time is it") == "It's 10:00 on Wednesday 4 March."
    assert "10:00" in await desk.say("what time is it right now?")
    assert "10:00" not in await desk.say("what time is it in tokyo?")
    assert "10:00" not in await desk.say("what time is it", public=True, channel=7)


async def test_a_reminder_takes_its_time_from_the_next_message_and_is_cancelled_by_its_words(desk):
    await desk.say("remind me to call amira")
    assert re.search("5 March at 19:00.*\n> call amira", await desk.say("tomorrow at 7pm"))
    assert "remind you" not in await desk.say("tomorrow at 8pm")
    await desk.say("remind me to call the bank at 3pm")
    assert "Cancelled" not in await desk.say("cancel the call reminder")
    assert await desk.say("stop reminding me to call amira") == "Cancelled: call amira"
    assert [field.value for field in (await desk.ask(reminding.list_reminders)).fields] == ["call the bank"]


def test_a_timer_is_a_reminder():
    assert request_in("set a timer for 10 minutes").wish is Wish.REMIND


async def test_no_two_replies_in_a_row_use_their_name(desk):
    await desk.change(nickname="Zqx")
    named = "".join(["y" if "Zqx" in await desk.say("thanks") else "n" for _ in range(12)])
    assert ("y" in named, "yy" in named) == (True, False)


async def test_in_a_channel_a_reminder_without_a_time_is_asked_for_in_one_message(desk):
    assert "in one message" in await desk.say("remind me to call mum", public=True, channel=7)


async def test_forgetting_reaches_further_back_than_a_question_does(desk, monkeypatch):
    monkeypatch.setattr(chat_recall, "TURNS_SEARCHED", 1)
    for text in ("my cat Biscuit is asleep", "it starts in june", "forget what i said about my cat"):
        await desk.say(text)
    assert b"Biscuit" not in desk.stored_bytes()
