from random import Random

import pytest

from benchmarks.habit_members import GAUGES
from benchmarks.habits import error_of_time_left
from bot.coach import feedback
from bot.habits import devices, views
from bot.habits.devices import read_device
from bot.privacy import privacy
from domain.habits.battery import DeviceReport, estimate
from domain.refusal import Refusal
from domain.time import HOUR, MINUTE
from tests.support.spans import ZONE, at

NOW = at("10:00")


def curve(*readings, end=NOW, device="laptop"):
    """Minutes and percent; a negative percent is plugged in. The last reading is at `end`."""
    return [
        DeviceReport(device, end - (readings[-1][0] - minute) * MINUTE, abs(p), p >= 0)
        for minute, p in readings
    ]


def steady(first, last, minutes, since=0):
    return [
        (since + minute, first + (last - first) * minute / minutes) for minute in range(0, minutes + 1, 5)
    ]


async def report(desk, *readings, device="laptop"):
    await desk.save(
        lambda ctx: [devices.store_report(ctx, r) for r in curve(*readings, end=ctx.now, device=device)]
    )


@pytest.mark.parametrize(
    ("readings", "drain"),
    [
        (steady(90, 70, 60), 20),
        (steady(100, 60, 60) + steady(60, 50, 60, 60)[1:], 10),  # only the last hour
        (steady(80, 74, 180), 2),  # further back, for a drop of five
        (steady(80, 80, 45) + steady(80, 70, 15, 45)[1:], 10),  # flat stretches count
        (steady(90, 80, 30) + steady(77, 67, 30, 500), 20),  # a sleep does not
        ([*steady(90, 40, 60), (65, -45), *steady(60, 55, 30, 70)], 10),  # only this discharge
        (steady(90, 40, 60) + steady(95, 90, 30, 300), 10),  # charged while it was off
        (steady(80, 76, 60), None),
        (steady(80, 60, 5), None),
        ([(0, 90), (40, 70), (80, 50)], None),
        ([*steady(90, 70, 60), (65, -70)], None),
    ],
)
def test_drain_is_that_of_the_present_discharge(readings, drain):
    expected = drain and pytest.approx((drain, readings[-1][1] / drain * 60))
    assert estimate(curve(*readings)) == expected


@pytest.mark.parametrize("name", GAUGES)
def test_time_left_is_within_fifteen_percent_on_noisy_stepwise_curves(name):
    assert sum(error_of_time_left(GAUGES[name], seed) <= 0.15 for seed in range(50)) >= 45


async def test_order_and_repeats_do_not_matter_and_devices_are_kept_apart(desk):
    reports = curve(*steady(90, 70, 60)) * 2 + curve(*steady(50, 20, 60), end=NOW - MINUTE, device="phone")
    Random(1).shuffle(reports)
    await desk.save(lambda ctx: [devices.store_report(ctx, each) for each in reports])
    found = await desk.ask(devices.device_as_json)
    assert [found[name] for name in ("device", "battery_percent", "drain_per_hour", "minutes_left")] == [
        "laptop",
        70,
        20,
        210,
    ]
    laptop, phone = (await desk.ask(views.show_battery)).fields
    assert "3 h 30 min" in laptop.value
    assert "39 min" in phone.value
    await desk.wait(HOUR)
    assert "left" not in (await desk.ask(views.show_battery)).fields[0].value
    await desk.save(feedback.reset_habits, None, "Laptop")
    assert (await desk.ask(devices.device_as_json))["device"] == "phone"


async def test_a_discharge_is_warned_of_once_and_the_next_one_again(desk):
    await report(desk, (0, 15))
    assert await desk.ask(devices.battery_concern, None) is None
    await report(desk, (0, 14))
    low = await desk.ask(devices.battery_concern, None)
    assert (low.device, low.percent, low.minutes_left, low.is_low) == ("laptop", 14, None, True)
    await desk.save(devices.note_warned, low)
    await desk.wait(10 * MINUTE)
    await report(desk, (0, 15), (5, 9))
    assert await desk.ask(devices.battery_concern, None) is None
    await desk.wait(10 * MINUTE)
    await report(desk, (0, -12), (5, 11))
    assert (await desk.ask(devices.battery_concern, None)).percent == 11
    await desk.wait(31 * MINUTE)
    assert await desk.ask(devices.battery_concern, None) is None


async def test_a_charge_that_will_not_last_is_a_concern_and_so_are_the_last_twenty_minutes(desk):
    await report(desk, *steady(100, 40, 60))
    assert await desk.ask(devices.battery_concern, desk.now + 35 * MINUTE) is None
    short = await desk.ask(devices.battery_concern, desk.now + 45 * MINUTE)
    assert (short.is_low, short.minutes_left) == (False, 40)
    await desk.wait(21 * MINUTE)
    assert (await desk.ask(devices.battery_concern, None)).is_low


async def test_nothing_is_stored_while_collecting_is_off(desk):
    await desk.do(privacy.change_privacy, None, None, False)
    await report(desk, (0, 50))
    assert await desk.ask(devices.device_as_json) is None


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"battery_percent": "85", "on_battery": "Not Charging"}, {"percent": 85, "on_battery": True}),
        ({"battery_percent": " 85,5 %", "on_battery": "Charging"}, {"percent": 85.5, "on_battery": False}),
        ({"on_battery": "Full"}, {"on_battery": False}),
        ({"on_battery": "discharging"}, {"on_battery": True}),
        ({"on_battery": "False", "battery_percent": 0}, {"on_battery": False, "percent": 0}),
        ({"on_battery": 1, "at": "2026-03-04 09:45"}, {"on_battery": True, "at": at("09:45")}),
        ({"cpu_temp": "unavailable", "gpu_temp": "", "at": "unknown"}, {"cpu_temp": None, "at": NOW}),
        ({"cpu_temp": "55,5 °C", "gpu_temp": "131°F"}, {"cpu_temp": 55.5, "gpu_temp": 55}),
        ({"device": " my\0\n phone "}, {"device": "my phone"}),
        (
            {"battery_percent": None, "on_battery": None, "cpu_temp": 40},
            {"percent": None, "on_battery": False},
        ),
    ],
)
def test_values_are_read_as_phones_and_home_assistant_send_them(fields, expected):
    read = read_device({"battery_percent": 50, "on_battery": True} | fields, ZONE, NOW)
    assert {name: getattr(read, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"battery_percent": 140}, "battery_percent must be from 0 to 100, not 140"),
        ({"battery_percent": "-1"}, "from 0 to 100"),
        ({"battery_percent": "unavailable"}, 'battery_percent is "unavailable", which is no reading'),
        ({"battery_percent": "nan"}, "battery_percent must be a number"),
        ({"battery_percent": True}, "battery_percent must be a number"),
        ({"battery_percent": None, "cpu_temp": 40}, "battery_percent is missing"),
        ({"on_battery": "unknown"}, "on_battery .* no reading"),
        ({"on_battery": "maybe"}, "on_battery must be true, false, or a state"),
        ({"cpu_temp": 55000}, "cpu_temp must be from -60 to 150"),
        ({"gpu_temp": "nan"}, "gpu_temp must be from"),
        ({"gpu_temp": "hot"}, "gpu_temp must be a number"),
        ({"at": NOW}, "epoch times are in seconds"),
        ({"at": 0}, "before the year 2000"),
    ],
)
def test_an_impossible_value_is_refused_by_name(fields, cause):
    with pytest.raises(Refusal, match=cause):
        read_device({"battery_percent": 50, "on_battery": True} | fields, ZONE, NOW)
