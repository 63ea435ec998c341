"""Noor only wants to talk. She has no source of activity, and the bot has no language model."""

import re

from bot.voice.lines import all_lines
from tests.journeys.diary import Diary, repeated
from tests.support.live import reply_to
from tests.support.spans import ZONE

NOT_UNDERSTOOD = [
    line.text[:-1]
    for part in ("other", "question")
    for line in all_lines()[part]
    if "serious" not in line.needs
]


class Talker:
    def __init__(self, live, diary):
        self.noor, self.diary = live.discord.add_person("Noor", live.server), diary
        self.talk = []  # what she wrote, and the reply

    async def at(self, when, *texts):
        await self.diary.until(when)
        return await self.says(*texts)

    async def says(self, *texts):
        for text in texts:
            await self.diary.wait(seconds=40)
            reply = await reply_to(self.noor, text)
            self.talk.append((text, reply.text))
        return reply

    async def hears(self, expected, text):
        assert re.search(expected, (await self.says(text)).text)

    def rung(self, text):
        return [entry for entry in self.diary.unprompted() if f"⏰ {text}" in entry.text]


async def test_a_fortnight_of_only_talking(live):
    with Diary(live, "talker") as diary:
        talker = Talker(live, diary)
        for part in (
            meeting,
            telling,
            asking,
            a_lonely_weekend,
            the_interview,
            a_silence,
            other_personas,
            buttons,
        ):
            await part(talker)
    missed = [text for text, reply in talker.talk if any(line in reply for line in NOT_UNDERSTOOD)]
    assert missed == ["whats the capital of peru"]
    assert not re.search(r"meter|scor|/focus|/source", " ".join(reply for _, reply in talker.talk))
    assert all("⏰" in entry.text for entry in diary.unprompted())
    assert repeated([entry for entry in diary.entries if entry.is_prompted and not entry.is_edit]) == {}


async def meeting(t):
    await t.diary.until("19:00")
    assert "/start" in (await reply_to(t.noor, "hello?")).text
    await t.noor.press(await t.noor.command("start", timezone=ZONE), "I just want to talk")
    await t.noor.command("help")
    await t.says(
        "hey", "so what is this exactly", "i dont care about productivity i just want someone to talk to"
    )
    await t.noor.press(await t.says("im Noor btw"), "Call me Noor")
    await t.says(
        "long day at work, my manager kept moving deadlines around", "yeah", "idk she just does that"
    )
    await t.says("i made pasta tho so thats something", "whats ur favourite food", "lol fair")
    await t.says("my cat Biscuit is sitting on my laptop", "shes 3", "ok gonna watch something, night")


async def telling(t):
    await t.at(
        "Thu 08:10", "morning", "slept ok actually", "i have a job interview on tuesday, kinda nervous"
    )
    await t.hears("Monday 9 March at 18:00", "can u remind me monday evening to iron my shirt")
    await t.at(
        "21:30", "heyy", "not much, just got home", "my sister Amira called, shes moving to Lisbon in june"
    )
    await t.says("im gonna miss her so much", "do you have siblings", "remember amiras birthday is 14 april")
    await t.says("also im allergic to peanuts, dont forget that", "gn")


async def asking(t):
    await t.at(
        "Fri 18:45", "TGIF", "how was your day", "good thanks", "went for drinks with people from work"
    )
    await t.says("it was fun actually", "what should i have for dinner", "whats the capital of peru")
    await t.hears("Biscuit", "whats my cats name")
    await t.hears("on tuesday", "when is my interview")
    await t.hears("peanuts(?s:.*)14 april", "what do u know about me")


async def a_lonely_weekend(t):
    await t.at(
        "Sat 11:00", "its raining again", "just gonna stay in and read", "im reading Piranesi, its so good"
    )
    await t.says("have you read it", "tell me a joke", "another one", "that was terrible 😂")
    await t.says("ask me something", "hmm probably the sea")
    await t.at(
        "23:50", "cant sleep", "feeling kinda lonely tbh", "all my friends are busy with their partners"
    )
    await t.says("i just feel like nobody ever texts first", "thanks for listening")
    assert not re.search("!|excite|Kind of you", " ".join(reply for _, reply in t.talk[-5:]))


async def the_interview(t):
    await t.diary.until("Mon 18:05")
    (shirt,) = t.rung("iron my shirt")
    await t.noor.press(shirt.message, "Done")
    await t.at("19:30", "hi", "interview is tomorrow aaaa", "what if i mess it up", "wish me luck")
    await t.says("remind me to take my vitamins every morning at 8")
    await t.at("Tue 17:00", "guess what", "it went really well!!", "they said theyll call by friday")
    await t.says("remind me to call amira")
    await t.hears("Wednesday 11 March at 19:00", "tomorrow at 7pm")
    await t.at(
        "Wed 20:00", "meh", "i dont wanna talk about it", "how are you", "you always say the same things"
    )
    await t.says("sorry that was mean")
    await t.hears("Cancelled: take my vitamins", "stop the vitamins reminder")


async def a_silence(t):
    back = await t.at("Sun 16:00", "hey sorry i disappeared")
    assert re.search("back|again", back.text)
    assert (len(t.rung("take my vitamins")), len(t.rung("call amira"))) == (2, 1)
    await t.says("did you miss me", "i didnt get the job", "they went with someone internal", "whatever")
    await t.hears("Lisbon", "where is amira moving")
    await t.hears("14 april", "when's amira's bday")
    await t.hears("Noor", "do you remember my name")


async def other_personas(t):
    await t.hears("persona is gentle", "can you be a bit nicer")
    await t.at(
        "Mon 12:30", "hi again", "feeling a bit better today", "i went for a run", "5k!", "are we friends"
    )
    await t.noor.command("settings", persona="strict")
    await t.at("Tue 09:00", "good morning", "my mum is visiting this weekend", "how am i doing")
    await t.hears("deadlines", "what did i say about my manager")
    await t.says("forget what i said about my manager", "yes")
    await t.hears("nothing about that", "what did i say about my manager")
    for command in ("memory list", "reminders", "mood show", "mood history"):
        await t.noor.command(command)
    await t.at("Wed 19:00", "two weeks already", "ok bye")


async def buttons(t):
    live = t.diary.live
    for number in range(11):
        await t.noor.command("memory add", text=f"Book {number}")
    second = await t.noor.press(await t.noor.command("memory search", query="books: any"), "More ▶")
    assert "Page 2" in second.text

    await t.noor.command("settings", where=live.server.channel, channel=live.server.channel)
    await t.noor.command("remind", when="in 5 min", text="book the therapist")
    await t.diary.wait(minutes=6)
    ring = await live.server.channel.wait_for(lambda message: "⏰" in message.text)
    assert "somebody else" in (await live.ada.press(ring, "Show")).text
    shown = await t.noor.press(ring, "Show")
    assert (shown.ephemeral, "therapist" in shown.text) == (True, True)
    assert "therapist" not in (await t.noor.press(ring, "Done")).text
