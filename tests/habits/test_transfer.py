"""Lenovo Legion Toolkit's files, and our own export."""

import json

import pytest

from bot.habits import devices, preferences
from bot.startup import open_app
from bot.transfer.export import export_member
from domain.refusal import Refusal
from domain.time import DAY, HOUR
from tests.habits.populate import populate
from tests.habits.test_totals import status, stay_up
from tests.support.databases import settings_for
from tests.support.desk import Desk
from tests.support.needs import sample
from tests.support.spans import WORK
from tests.transfer.conftest import import_file

SITUATION = {"IsOnBattery": True, "BatteryPercent": 22, "UserIntent": 4, "WorkloadType": 3}
FAN = {**SITUATION, "Control": "FAN", "AgentSuggestion": "Quiet", "UserPreference": "Loud"}
STATS = {
    "TotalCycles": 200,
    "TotalActions": 50,
    "TotalConflicts": 3,
    "FirstStart": "2025-11-02T08:00:00.1234567+01:00",
}
FILES = {
    "stats": STATS | {"TotalUptime": "2.03:00:10.5000000"},
    "battery": [
        {"Timestamp": f"2026-03-04T09:{minute}:00", "IsOnBattery": True, "ChargePercent": percent}
        for minute, percent in ((10, 60), (25, 55), (30, -1), (40, 50))
    ],
    "behaviour": [
        {"Timestamp": when, **SITUATION, "CpuTemp": 80, "GpuTemp": 0, "ActionsExecuted": 2}
        for when in ("2026-01-05T20:01:00Z", "2026-01-05T20:09:00Z", "0001-01-01T00:00:00")
    ],
    "preferences": {
        "OverrideHistory": [{"Timestamp": "2026-01-05T20:00:00Z", **FAN}] * 3,
        "LearnedPreferences": {
            "FAN": {
                "Confidence": 0.4,
                "PreferencesByContext": {
                    "low_battery_Gaming_Gaming": {"Value": "Loud", "Occurrences": 3},
                    "ac_Quiet_Idle": {"Value": "Off", "Occurrences": 1},
                },
            }
        },
    },
}


def saved(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, document in files.items():
        (folder / f"{name}.json").write_text(json.dumps(document), encoding="utf-8-sig")
    return folder


async def habits_of(desk):
    tables = ("behaviour_points", "overrides", "preferences", "device_reports")
    return {
        table: sorted(str(row[1:]) for row in await desk.rows(f"SELECT * FROM {table}")) for table in tables
    }


async def test_the_four_files_are_read_in_dotnets_spellings_and_a_second_import_changes_nothing(
    desk, tmp_path
):
    tally = await import_file(desk, folder := saved(tmp_path / "legion", **FILES))
    assert sum(tally.left_out.values()) == 4
    totals = ["200", "50 (25 in 100 checks)", "3", "2 November 2025", "2 days 3 h"]
    assert list((await status(desk)).values())[:5] == totals
    points = await desk.rows(
        "SELECT hour, intent, workload, power, cpu_temp, gpu_temp, actions FROM behaviour_points"
    )
    assert points == [(21, "Gaming", "games", "low_battery", 80, None, 4)]
    assert (await desk.ask(devices.device_as_json))["drain_per_hour"] == 20
    assert (await desk.ask(preferences.preferences_as_json))["preferences"] == [
        {
            "control": "FAN",
            "context": "low_battery_Gaming_Gaming",
            "value": "Loud",
            "confidence": 1,
            "occurrences": 3,
        }
    ]
    once = await habits_of(desk), await status(desk)
    assert len(once[0]["overrides"]) == 3
    await desk.wait(HOUR)
    await import_file(desk, folder)
    assert await habits_of(desk) == once[0]
    assert list((await status(desk)).values())[:7] == list(once[1].values())[:7]


async def test_later_totals_replace_earlier_ones_and_another_computers_add(desk, tmp_path):
    for changes, cycles in (
        ({}, "200"),
        ({"TotalCycles": 260}, "260"),
        ({}, "260"),
        ({"FirstStart": "2026-01-01"}, "460"),
    ):
        await import_file(desk, saved(tmp_path / "legion", stats=STATS | changes) / "stats.json")
        assert (await status(desk))["Times I checked on you"] == cycles


async def test_a_wrong_value_is_named_and_nothing_is_imported(desk, tmp_path):
    folder = saved(tmp_path / "legion", **FILES | {"stats": STATS | {"TotalUptime": "long"}})
    with pytest.raises(Refusal, match=r"stats.json.totaluptime must be written days.hh:mm:ss"):
        await import_file(desk, folder)
    assert not any((await habits_of(desk)).values())


async def test_the_sample_files_are_read(desk, tmp_path):
    await desk.come_back_at("2026-12-01T10:00")
    await import_file(desk, sample("imports/legion/orchestrator_stats.json").parent)
    shown = await status(desk)
    assert shown["Times I checked on you"] == "9,100"
    assert shown["Time online since then"] == "4 days 7 h"
    assert shown["Quarter hours that I learn from"] == "3 of at most 10,000"
    assert (await desk.ask(preferences.preferences_as_json))["preferences"][0]["value"] == 65


async def test_an_export_carries_habits_and_totals_elsewhere_and_back_without_doubling(desk, tmp_path):
    await desk.live(WORK, WORK)
    await stay_up(desk, HOUR)
    await populate(desk)
    here = await habits_of(desk), list((await status(desk)).values())[:7]
    export_member(desk.app.db.folder, desk.user_id, tmp_path / "export.zip", desk.now)
    async with open_app(settings_for(tmp_path / "other")) as app:
        app.clock.real = lambda: desk.now + DAY
        for receiver in (Desk(app, 2002), Desk(app, 2002), desk):
            await import_file(receiver, tmp_path / "export.zip")
            assert (await habits_of(receiver), list((await status(receiver)).values())[:7]) == here
