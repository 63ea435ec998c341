"""A fortnight at a computer from 22:00 to 06:00, Monday to Thursday, with the sleep by day."""

from datetime import timedelta

from playground import sample_data
from tests.journeys.diary import Diary, between, focused_minutes, repeated
from tests.support.live import reply_to, token_in
from tests.support.spans import ZONE

# From 22:00, in quarter hours. The small hours are hard.
SHIFT = [
    ("focused", 12),
    (None, 2),
    ("focused", 4),
    ("mixed", 2),
    ("distracted", 5),
    ("mixed", 3),
    ("focused", 4),
]


class Worker:
    def __init__(self, live, diary):
        self.live, self.diary = live, diary
        self.noor = live.discord.add_person("Noor", live.server)
        self.after_shifts = []

    async def at_the_computer(self, start, plan):
        await self.diary.until(start)
        for kind, quarters in plan:
            for _ in range(quarters):
                begin = self.diary.now.replace(minute=self.diary.now.minute // 15 * 15, second=0)
                await self.diary.until(begin + timedelta(minutes=15, seconds=5))
                if kind:
                    assert (await self.live.post(*sample_data.stretch(begin, 15, kind))).status == 200
        await self.diary.wait(minutes=1)

    async def sets_up(self):
        await self.diary.until("20:30")
        await self.noor.command("start", timezone=ZONE)
        warned = await self.noor.command("settings", working_hours="22:00-06:00", goal=240)
        assert "cuts each shift in two" in warned.text
        hours = await self.noor.press(warned, "Set my hours")
        await self.noor.submit(hours, work="22:00 to 06:00", sleep="7:30am-3:30pm", rest="fri-sun")
        self.live.token = token_in(
            await self.noor.command("source add", kind="generic", name="work computer")
        )

    async def shift(self, day):
        await self.at_the_computer(f"{day} 22:00", SHIFT)
        self.after_shifts.append(await self.noor.command("focus today"))

    async def night_off(self, day):
        await self.at_the_computer(f"{day} 23:00", [("distracted", 12)])


async def test_a_fortnight_of_night_shifts(live):
    with Diary(live, "night_shift") as diary:
        she = Worker(live, diary)
        noor = she.noor
        await she.sets_up()
        for day in ["Wed", "Thu", "Fri", "Sat", "Sun", "Mon", "Tue"] * 2:
            await (she.night_off if day in ("Fri", "Sat", "Sun") else she.shift)(day)
        await reply_to(noor, "good night, off to bed")
        await diary.until("16:00")
        last_night = await reply_to(noor, "good morning! how did I do last night?")
        week, habits, history = [
            await noor.command(name) for name in ("focus week", "habits show", "focus history")
        ]

    unasked = diary.unprompted(noor.dm)
    assert between(unasked, "07:30", "15:30") == []
    nudges = [entry for entry in unasked if "[Snooze]" in entry.controls]
    assert between(nudges, "22:00", "06:01") == nudges
    assert {f"{entry.at - timedelta(hours=12):%a}" for entry in nudges} == {"Mon", "Tue", "Wed", "Thu"}
    assert not repeated(nudges, at_most=4)

    # A shift is one day: what she saw as it ended is what she wakes up to.
    summaries = [entry for entry in unasked if " ended at " in entry.text]
    assert {f"{entry.at:%H:%M}" for entry in summaries} == {"15:30"}
    worked = [focused_minutes(entry.text) for entry in summaries if "rest day" not in entry.text]
    assert (len(summaries), worked) == (14, [focused_minutes(shown.text) for shown in she.after_shifts])
    assert min(worked) > 5 * 60
    assert focused_minutes(last_night.text) == worked[-1]
    assert abs(focused_minutes(week.text) - sum(worked[-2:])) <= 1
    assert "8-day streak" in history.text
    assert "weakest hours are 03:00 to 05:00" in week.text
    assert "**03:00 to 05:00** on Mon, Tue, Wed, Thu" in habits.text
