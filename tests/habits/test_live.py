import re

from domain.time import SECOND, instant
from tests.support.spans import WORK
from tests.world.conftest import pressed_by_a_stranger


def figure(message, name):
    return int(re.search(rf"{name}\s+(\d+)", message.text)[1])


async def test_every_command_and_route_works_and_a_kill_loses_nothing(live):
    ada = live.ada
    assert "/start" in (await ada.command("status")).text
    assert live.count("members") == 0
    await live.join()
    forwarder = await live.join(kind="activitywatch")
    assert (await live.request("GET", "/v1/device")).status == 404
    assert "No device" in (await ada.command("battery")).text

    await live.spend(WORK)
    now = instant(live.bot.now()) // SECOND
    for back, percent in ((0, "60"), (1800, "70"), (900, "65"), (900, "65")):
        body = f'{{"battery_percent": "{percent}", "on_battery": "Not Charging", "at": {now - back}}}'
        assert (await live.request("POST", "/v1/device", forwarder, data=body)).status == 200
    refused = await live.request("POST", "/v1/device", json={"battery_percent": 101, "on_battery": True})
    assert (refused.status, live.count("device_reports")) == (422, 3)
    assert (await live.request("POST", "/v1/device", json={"device": "x" * 70_000})).status == 413
    override = {"control": "lamp", "suggested": 40, "chosen": 65, "context": "den"}
    assert (await live.request("POST", "/v1/overrides", forwarder, json=override)).status == 403
    for key in "abbc":
        await live.request("POST", "/v1/overrides", json=override, headers={"Idempotency-Key": key})
    before = await ada.command("status")
    uptime = live.rows("SELECT value FROM facts WHERE name = 'runs'")

    await live.restart()
    assert live.rows("SELECT value FROM facts WHERE name = 'runs'") == uptime != []
    assert figure(await ada.command("status"), "checked on you") >= figure(before, "checked on you") > 0
    device = (await live.request("GET", "/v1/device")).body
    assert (device["battery_percent"], device["drain_per_hour"], device["minutes_left"]) == (60, 20, 180)
    assert (await live.request("GET", "/v1/preferences")).body == {
        "preferences": [{"control": "lamp", "context": "den", "value": 65, "confidence": 1, "occurrences": 3}]
    }
    charge, habits = await ada.command("battery"), await ada.command("habits show")
    assert "20.0% an hour" in charge.text
    assert "lamp: **65**" in habits.text
    assert [png[:4] for shown in (charge, habits) for png in shown.files.values()] == [b"\x89PNG"] * 2

    assert "lamp" in str(await ada.autocomplete("habits reset", "control", "la"))
    await ada.command("habits reset", control="lamp")
    assert (await live.request("GET", "/v1/preferences")).body == {"preferences": []}
    reset = await ada.command("habits reset")
    assert live.count("behaviour_points") == 1
    await ada.press(reset, "Forget it all")
    assert live.count("behaviour_points") == 0
    assert "somebody else" in (await pressed_by_a_stranger(live, reset, reset.buttons[0])).text
    await ada.press(reset, reset.buttons[0])
    await live.bot.advance(0)
    assert live.count("behaviour_points") == 1
