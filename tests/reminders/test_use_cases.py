from dataclasses import replace

import pytest

from bot.core.documents import validate
from bot.core.messages import explain
from bot.core.records import ExportScope
from bot.discord_io.payload import Payload
from bot.reminders import scheduling
from bot.reminders.messages import when_choices
from bot.reminders.records import ReminderRecord
from bot.reminders.scheduling import list_reminders, remind
from domain.members import ALWAYS, Updates
from domain.refusal import Refusal
from domain.reminders import FINISHED_KEPT, MAX_FINISHED, MAX_TEXT, MAX_WAITING
from domain.time import DAY, HOUR, MINUTE
from storage import reminders
from tests.support.desk import Desk
from tests.support.spans import ZONE, at

USE_CASES = {
    "remind.done": scheduling.mark_done,
    "remind.snooze": scheduling.snooze,
    "remind.cancel": scheduling.cancel,
}


async def press(desk, message, label):
    action, _, *arguments = next(each for each in message.rows[0] if each.label == label).action.split(":")
    return await desk.do(USE_CASES[action], *arguments)


def rung(desk):
    return [(time, message) for time, _, message in desk.said if "⏰" in message.text]


def times(desk):
    return [time for time, _ in rung(desk)]


async def exported(desk):
    folder = desk.app.db.folder
    return await desk.ask(
        lambda ctx: list(ReminderRecord.export(ExportScope(ctx.db, folder, ctx.user_id, 0)))
    )


def set_many(ctx, count, when="in {} min"):
    for number in range(1, count + 1):
        remind(ctx, when.format(number), f"thing {number} {when}")


async def test_a_reminder_says_how_it_was_read_and_rings_once_whatever_the_settings(desk):
    await desk.change(quiet_hours=ALWAYS, daily_cap=0, updates=Updates.OFF)
    reply = await desk.chat("remind me to call mum tomorrow at 6")
    assert all(part in reply.text for part in ("5 March", "18:00", "Europe/Berlin", "32 h", "call mum"))
    await desk.wait(2 * DAY)
    ((time, message),) = rung(desk)
    assert time == at("2026-03-05T18:00")
    assert "call mum" in message.text
    assert "late" not in message.text


async def test_after_downtime_a_repeat_rings_once_says_that_it_is_late_and_goes_on(desk):
    await desk.do(remind, "every day at 8", "pills")
    await desk.come_back_at("2026-03-09T12:00")
    ((_, message),) = rung(desk)
    assert all(part in message.text for part in ("4 days late", "5 March at 08:00", "missed"))
    await desk.wait(DAY)
    assert times(desk)[1:] == [at("2026-03-10T08:00")]


async def test_unsent_rings_of_a_repeat_do_not_pile_up_and_go_when_it_is_cancelled(desk):
    reply = await desk.do(remind, "hourly", "water")
    for _ in range(3):
        desk.app.clock.offset += HOUR
        await desk.runner.run_due()
    assert len(await desk.rows("SELECT 1 FROM outbox WHERE body LIKE '%water%'")) == 1
    await press(desk, reply, "Cancel")
    assert rung(desk) == []


async def test_a_snooze_rings_again_once_and_leaves_the_repeat_alone(desk):
    await desk.do(remind, "every day at 11", "stretch")
    await desk.wait(HOUR)
    first = rung(desk)[0][1]
    assert "11:10" in (await press(desk, first, "Snooze 10 min")).text
    with pytest.raises(Refusal, match="answered"):
        await press(desk, first, "1 hour")
    await desk.wait(DAY)
    assert times(desk) == [at("11:00"), at("11:10"), at("2026-03-05T11:00")]
    assert "6 March" in (await press(desk, rung(desk)[-1][1], "Done")).text
    await press(desk, first, "Stop repeating")
    await desk.wait(2 * DAY)
    assert len(rung(desk)) == 3


async def test_done_on_an_older_message_does_not_undo_a_snooze(desk):
    await desk.do(remind, "in 1 min", "tea")
    await desk.wait(MINUTE)
    await press(desk, rung(desk)[0][1], "Tomorrow")
    await press(desk, rung(desk)[0][1], "Done")
    await desk.wait(DAY)
    assert times(desk) == [at("10:01"), at("2026-03-05T10:01")]


async def test_the_text_goes_when_it_is_cancelled_done_or_left_for_a_month(desk):
    await press(desk, await desk.do(remind, "in 1h", "Zqxcancelled"), "Cancel")
    await desk.do(remind, "in 1 min", "Zqxdone")
    await desk.do(remind, "in 2 min", "Zqxleft")
    await desk.wait(2 * MINUTE)
    await press(desk, rung(desk)[0][1], "Done")
    stored = desk.stored_bytes()
    assert [text in stored for text in (b"Zqxcancelled", b"Zqxdone", b"Zqxleft")] == [False, False, True]
    desk.app.clock.offset += FINISHED_KEPT
    await desk.wait(0)
    assert b"Zqx" not in desk.stored_bytes()
    assert await desk.rows("SELECT 1 FROM jobs WHERE kind = ?", scheduling.REMINDER_JOB) == []


async def test_another_member_cannot_reach_a_reminder_by_its_id(desk):
    reply = await desk.do(remind, "in 1h", "mine")
    with pytest.raises(Refusal, match=scheduling.GONE):
        await press(await Desk(desk.app, 2002).start(), reply, "Cancel")
    await desk.wait(HOUR)
    assert len(rung(desk)) == 1


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York"])
async def test_a_repeat_follows_a_change_of_zone_with_no_ring_lost_or_doubled(desk, zone):
    await desk.do(remind, "every day at 8", "pills")
    await desk.change(zone=zone)
    await desk.wait(at("2026-03-06T12:00", zone) - desk.now)
    assert times(desk) == [at("2026-03-05T08:00", zone), at("2026-03-06T08:00", zone)]


async def test_a_refusal_hands_the_whole_text_back_as_text(desk):
    text = "*" * (MAX_TEXT - 9) + "@everyone"
    for when in ("3/4", "31 April", "yesterday", "*" * 100):
        with pytest.raises(Refusal) as refusal:
            await desk.do(remind, when, text)
        assert Payload(explain(refusal.value)).content.endswith("\\*" * (MAX_TEXT - 9) + '@\u200beveryone"')
    with pytest.raises(Refusal, match="needs a text"):
        await desk.do(remind, "3pm", "")
    assert f"{MAX_TEXT} characters" in await desk.say("remind me at 3pm to " + "x" * (MAX_TEXT + 1))
    assert await desk.rows("SELECT 1 FROM reminders") == []


async def test_setting_the_same_reminder_twice_keeps_one(desk):
    await desk.do(remind, "3pm", "tea")
    assert "already" in (await desk.do(remind, "15:00", "tea")).text
    assert len(await desk.rows("SELECT 1 FROM reminders")) == 1


async def test_a_full_list_refuses_more_and_only_finished_reminders_are_evicted(desk):
    await desk.save(set_many, MAX_WAITING)
    with pytest.raises(Refusal, match=f"{MAX_WAITING} .*one more"):
        await desk.do(remind, "3pm", "one more")
    await desk.come_back_at("12:00")
    await desk.do(remind, "3pm", "one more")
    await desk.come_back_at("15:00")
    assert len(rung(desk)) == MAX_WAITING + 1
    assert len(await desk.rows("SELECT 1 FROM reminders")) == MAX_FINISHED
    assert (await desk.ask(list_reminders)).fields[0].value == "one more"


async def test_the_list_is_paged_and_shows_the_longest_texts_whole(desk):
    for number in range(7):
        await desk.do(
            remind, f"every mon, tue, wed, thu, sat at 7, 9, 12, 13, 18:0{number} until 3 sep", "_" * MAX_TEXT
        )
    first, last = await desk.ask(list_reminders, 0), await desk.ask(list_reminders, 99)
    assert [field.value for field in Payload(first).embeds[0].fields] == ["\\_" * MAX_TEXT] * 5
    assert [button.label for button in last.rows[0]] == ["Cancel 6", "Cancel 7"]
    reminder_id = last.rows[0][0].action.split(":")[2]
    shorter = await desk.do(scheduling.remove_from_list, reminder_id, 1)
    assert [button.label for button in shorter.rows[0]] == ["Cancel 6"]
    assert scheduling.GONE in (await desk.do(scheduling.remove_from_list, reminder_id, 1)).text


async def test_an_import_brings_reminders_once_and_does_not_ring_what_has_passed(desk):
    await desk.do(remind, "every other friday at 9 until 1 june", "bins")
    await desk.do(remind, "in 1h", "passed meanwhile")
    await desk.do(remind, "in 1 min", "snoozed")
    await desk.wait(MINUTE)
    await press(desk, rung(desk)[0][1], "Tomorrow")
    records = await exported(desk)
    await desk.wait(2 * HOUR)
    bob = await Desk(desk.app, 2002).start()
    for _ in range(2):
        await bob.do(ReminderRecord.apply, records)
    by_text = [{each["text"]: each for each in await exported(member)} for member in (desk, bob)]
    assert by_text[0] == by_text[1]
    assert len(await exported(bob)) == 3
    await bob.wait(2 * DAY)
    assert times(bob) == [at("2026-03-05T10:01"), at("2026-03-06T09:00")]


async def test_an_import_that_would_overfill_the_list_says_what_it_left_out(desk):
    await desk.do(remind, "3pm", "tea")
    (record,) = await exported(desk)
    await desk.do(ReminderRecord.apply, [record | {"text": f"{number}"} for number in range(200)])
    assert await desk.rows("SELECT COUNT(*) FROM reminders") == [(200,)]
    assert " 1 reminder" in desk.messages()[-1].text


@pytest.mark.parametrize(
    ("repeat", "why"),
    [
        ({"unit": "minute", "every": 1}, "15 minutes"),
        ({"unit": "day", "times": [60, 61]}, "15 minutes"),
        ({"unit": "day"}, "time of day"),
        ({"unit": "week", "times": [60]}, "which day"),
        ({"unit": "month", "times": [60], "nth": 2}, "which day"),
        ({"unit": "year", "every": 9999}, "at least every 10 years"),
    ],
)
def test_an_imported_repeat_that_could_not_be_kept_is_refused(repeat, why):
    record = {"text": "x", "created": "2026-03-04", "timezone": "UTC", "due": "2026-03-05"}
    with pytest.raises(Refusal, match=why):
        validate(ReminderRecord, record | {"repeat": {"start": "2026-03-05", "every": 1} | repeat})


async def test_an_unreadable_row_costs_only_itself(desk):
    await desk.do(remind, "hourly", "garbled")
    await desk.do(remind, "in 1h", "sound")
    await desk.save(lambda ctx: ctx.db.run("UPDATE reminders SET repeats = '{' WHERE text = 'garbled'"))
    assert [field.value for field in (await desk.ask(list_reminders)).fields] == ["sound"]
    await desk.wait(HOUR)
    assert len(rung(desk)) == 1


async def test_in_a_channel_only_its_member_gets_to_read_a_reminder(desk):
    await desk.change(channel_id=77)
    await desk.do(remind, "in 5 min", "zqx ointment", "daily")
    await desk.wait(5 * MINUTE)
    ((_, ring),) = rung(desk)
    reminder_id, rang_at = ring.rows[0][1].action.split(":")[2:]
    assert (ring.ping_users, len(ring.rows[0])) == ((desk.user_id,), 5)
    assert "zqx ointment" in (await desk.ask(scheduling.reveal, reminder_id)).text
    seen_by_all = [
        ring,
        await desk.do(scheduling.snooze, reminder_id, rang_at, "10", True),
        await desk.do(scheduling.mark_done, reminder_id, rang_at, True),
        await desk.do(scheduling.cancel, reminder_id, True),
    ]
    assert "zqx" not in str(seen_by_all)


def test_autocomplete_shows_the_reading_and_each_meaning_of_what_is_ambiguous():
    def choices(typed):
        return dict(map(reversed, when_choices(typed, "", ZONE, at("10:00"))))

    assert list(choices("fri 5")) == ["fri 5"]
    assert "Friday 6 March at 17:00" in choices("fri 5")["fri 5"]
    assert list(choices("5/6 3pm")) == ["5 June 3pm", "6 May 3pm"]
    assert list(choices("7")) == ["at 7", "in 7 min"]
    assert "no 31 April" in choices("31 April")["31 April"]
    assert len(choices("")) > 3


async def test_chat_sees_every_reminder_even_where_an_import_has_passed_the_limits(desk):
    await desk.do(remind, "in 1 hour", "tea")
    count = MAX_WAITING + MAX_FINISHED + 1

    def copy_and_list(ctx):
        (first,) = reminders.listed(ctx.db, ctx.user_id)
        for number in range(1, count):
            reminders.save(ctx.db, ctx.user_id, replace(first, id=f"copy{number}"))
        return reminders.listed(ctx.db, ctx.user_id)

    assert len(await desk.save(copy_and_list)) == count
