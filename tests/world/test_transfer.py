import json
from pathlib import Path

import pytest

from bot.startup import open_app
from bot.transfer.export import export_member
from bot.world import exploring
from domain.refusal import Refusal
from tests.support.databases import settings_for
from tests.support.desk import Desk
from tests.support.needs import sample
from tests.support.spans import span
from tests.transfer.conftest import import_file
from tests.world.conftest import chat_feeling, figures, found, standing

ETERNIA = Path(__file__).with_name("eternia.json")


def edited(tmp_path, **state):
    export = json.loads(ETERNIA.read_bytes())
    export["state"] |= state
    (tmp_path / "edited.json").write_text(json.dumps(export))
    return tmp_path / "edited.json"


TABLES = ("world_earnings", "world_rests", "worlds", "explored_zones", "zone_modifiers", "discoveries")


async def tables(desk):
    return {t: sorted(await desk.rows(f"SELECT * FROM {t}")) for t in TABLES}


async def test_eternia_joins_the_world_once_and_its_zones_can_be_explored(desk):
    tally = await import_file(desk, ETERNIA)
    once = await tables(desk)
    await desk.wait(1_000)
    await import_file(desk, ETERNIA)
    assert await tables(desk) == once
    assert await standing(desk) == (130, 104, 3)
    assert +tally.left_out == {"checkpoints, which are paths to files that I never open": 1}
    memories = await desk.rows("SELECT quality, extra FROM memories ORDER BY id")
    assert [(quality, json.loads(extra)) for quality, extra in memories] == [
        ("positive", {"Boat": "Zoë"}),
        ("neutral", {"emotional_quality": "wistful"}),
    ]
    assert [row[2] for row in once["explored_zones"]] == ["Glass Reef", "Thursday Landing"]
    emotion = (await desk.ask(exploring.show_world)).fields[1].value
    assert ("Wonder" in emotion, figures(emotion)) == (True, [6, 0.25])
    assert len((await desk.do(exploring.explore, "reef")).fields) == 2


async def test_a_restore_that_drops_an_import_promises_no_explorations_and_old_pages_still_turn(desk):
    await desk.do(exploring.explore, "")
    await desk.do(exploring.save_checkpoint, "")
    await import_file(desk, ETERNIA)
    categories = (await desk.ask(exploring.show_discoveries, "", 0)).rows[0][0].options
    assert "xploration" not in (await desk.do(exploring.restore_checkpoint, "")).text
    assert len(categories) > 2
    for _, handle in categories[1:]:
        assert (
            (await desk.ask(exploring.turn_discovery_page, handle, 0)).fields[0].name.startswith("The quay")
        )


async def test_an_export_time_in_milliseconds_dates_the_discoveries(desk, tmp_path):
    (tmp_path / "ms.json").write_bytes(ETERNIA.read_bytes().replace(b"1772600000.25", b"1772600000250"))
    await import_file(desk, tmp_path / "ms.json")
    assert await desk.rows("SELECT DISTINCT found_at FROM discoveries") == [(1772600000250,)]


async def test_the_public_sample_is_read(desk):
    await import_file(desk, sample("imports/eternia/export.json"))
    assert (await standing(desk), await found(desk)) == ((121, 108, 3), ["Tide clock"])


async def test_lists_inside_strings_and_odd_values_are_read(desk, tmp_path):
    discoveries = json.dumps(["A \ud800name", {"Name": "Hunch", "category": "Insight", "odds": float("nan")}])
    memories = [{"description": " "}, "Plain words", None]
    tally = await import_file(
        desk, edited(tmp_path, discoveries=discoveries, memories=memories, modifiers=[])
    )
    assert (await found(desk), tally.taken["memories"]) == (["A name", "Hunch"], 1)
    assert await desk.rows("SELECT 1 FROM discoveries WHERE category = 'insight'") == []


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"discoveries": [{"category": "x"}]}, r"state.discoveries\[0\].name is missing"),
        ({"evolution_stats": '{"intellect": 1'}, "intellect must be a number"),
        ({"explored_zones": ["x" * 300]}, r"explored_zones\[0\]"),
    ],
)
async def test_a_bad_value_is_named_and_nothing_is_imported(desk, tmp_path, state, cause):
    with pytest.raises(Refusal, match=cause):
        await import_file(desk, edited(tmp_path, **state))
    assert await desk.rows("SELECT 1 FROM memories") == []


async def test_an_import_stops_at_the_cap_and_says_so_once(desk, tmp_path, capped):
    capped(discoveries=45)
    await import_file(desk, edited(tmp_path, discoveries=[f"Shell {n}" for n in range(450)]))
    assert len(await found(desk)) == 45
    assert ["DAYKEEPER_MAX_DISCOVERIES" in message.text for message in desk.messages()] == [True]


async def test_a_world_moves_with_its_checkpoints_and_its_hours_are_not_paid_again(desk, tmp_path):
    await desk.post(span("06:00", 7200), span("09:00", 900))
    await chat_feeling(desk, curiosity=0.8)
    await desk.do(exploring.explore, "")
    await desk.do(exploring.save_checkpoint, "Early")
    await desk.do(exploring.explore, "sands")
    export_member(desk.app.db.folder, desk.user_id, tmp_path / "export.zip", desk.now)
    async with open_app(settings_for(tmp_path / "b")) as app:
        app.clock.real = desk.app.clock.now
        for _ in range(2):
            await import_file(other := Desk(app), tmp_path / "export.zip")
            assert await tables(other) == await tables(desk)
        await other.do(exploring.restore_checkpoint, "Early")
        assert await standing(other) == (103, 101, 5)
