"""What a laptop's battery reports show besides the battery."""

import pytest

from bot.habits.devices import reported_zone
from bot.sources import devices, sources
from bot.text.zones import zone_named
from bot.web import deliveries
from domain.habits.battery import DeviceReport
from domain.time import DAY, HOUR, QUARTER
from storage import sources as stored
from tests.sources.support import add, deliver
from tests.support.spans import ZONE

WEST = "America/Los_Angeles"


async def report(desk, source_id, zone=ZONE):
    def take(ctx):
        reading = DeviceReport("thinkpad", ctx.now, 90, False, None, None)
        return devices.save_device_report(ctx, stored.get(ctx.db, source_id), reading, zone)

    await desk.do(deliveries.run_once, deliveries.Delivery(source_id, counts_as_activity=False), take)


async def activity_arrives(desk, source_id):
    await deliver(desk, source_id, lambda *_: {}, None)


def sent_with(desk, text):
    return [message for message in desk.messages() if text in message.text]


async def test_a_stopped_tracker_behind_a_live_forwarder_is_mentioned_within_two_hours_and_once(desk):
    laptop = await add(desk, "activitywatch", "laptop")
    await activity_arrives(desk, laptop)
    for quarter in range(16):
        await desk.wait(QUARTER)
        await report(desk, laptop)
        assert len(sent_with(desk, "ActivityWatch")) == (quarter >= 4)
    assert "10:00" in sent_with(desk, "ActivityWatch")[0].text
    assert "⚠️" in (await desk.ask(sources.list_sources)).body
    await desk.wait(QUARTER)
    await activity_arrives(desk, laptop)
    assert "⚠️" not in (await desk.ask(sources.list_sources)).body


async def test_a_laptop_that_wakes_for_a_moment_each_hour_is_not_taken_for_broken(desk):
    laptop = await add(desk, "activitywatch", "laptop")
    await activity_arrives(desk, laptop)
    for _ in range(6):
        await desk.wait(HOUR - QUARTER // 3)
        await report(desk, laptop)
    assert sent_with(desk, "ActivityWatch") == []


async def test_a_new_zone_is_offered_once_by_the_clock_there(desk):
    laptop = await add(desk, "activitywatch")
    await report(desk, laptop, "Europe/Paris")  # the same time
    await report(desk, laptop, WEST)  # 01:00 there
    assert sent_with(desk, "🧭") == []
    await desk.wait_until("23:00")
    for _ in range(2):
        await report(desk, laptop, WEST)
    (offer,) = sent_with(desk, "thinkpad")
    assert all(part in offer.text for part in ("14:00", "23:00", "Berlin"))
    assert offer.rows[0][0].action == f"source.zone:{desk.user_id}:{WEST}"
    await desk.do(devices.switch_zone, WEST)
    assert await desk.ask(lambda ctx: ctx.member.zone) == WEST


async def test_a_shared_channel_does_not_learn_where_a_member_is(desk):
    await desk.change(channel_id=5)
    await report(desk, await add(desk, "activitywatch"), "Asia/Tokyo")
    (offer,) = sent_with(desk, "🧭")
    assert "Tokyo" not in str(offer)


@pytest.mark.parametrize("given", ["UTC", "Etc/UTC", "Mars/Olympus", "America/Argentina", "../etc", 9, None])
def test_a_zone_that_names_no_place_is_passed_over(given):
    assert reported_zone({"timezone": given}) == ""


def test_a_large_city_that_the_zone_database_lacks_is_known():
    assert [zone_named(city) for city in ("san francisco", "Mumbai")] == [WEST, "Asia/Kolkata"]


async def test_a_computer_that_rests_while_the_other_is_used_is_mentioned_only_after_two_weeks(desk):
    desktop, laptop = await add(desk, "activitywatch", "desktop"), await add(desk, "activitywatch", "laptop")
    await activity_arrives(desk, desktop)
    for day in range(2, 18, 2):
        await desk.wait(2 * DAY)
        await activity_arrives(desk, laptop)
        assert len(sent_with(desk, "haven't heard from **desktop**")) == (day >= 14)
