"""The world, checkpoints and the week on the real process."""

import json

from playground.standin.model import Upload
from tests.support.spans import PLAY, WORK
from tests.world.conftest import pressed_by_a_stranger

PNG = b"\x89PNG"
VISITS = "SELECT visits FROM explored_zones WHERE checkpoint = 0"


async def test_a_world_is_explored_saved_and_restored_through_a_kill(live):
    ada = live.ada
    await live.join()
    await live.spend(WORK, WORK, WORK, WORK, PLAY)
    assert len(await ada.autocomplete("world explore", "zone", "")) == 3
    await ada.command("checkpoint save", name="start")
    assert live.rows("SELECT name FROM checkpoints") == [("start",)]
    first = await ada.command("world explore", zone="Thursday Landing")
    assert "1752" in first.text

    await live.restart()
    await pressed_by_a_stranger(live, first, "Go further")
    assert live.rows(VISITS) == [(1,)]
    assert "Obed Marl" in (await ada.press(first, "Go further")).text
    await ada.press(first, "Go further")
    assert live.rows(VISITS) == [(2,)]
    shown = await ada.command("world show")
    assert shown.files["chart.png"].startswith(PNG)
    assert "101" in shown.text
    assert (
        "Dead Letter Office"
        in (await ada.choose(shown, shown.components[0]["components"][0]["options"][1]["value"])).text
    )
    assert "Obed Marl" in (await ada.command("world discoveries", category="person")).text
    await ada.command("checkpoint restore")
    assert live.rows("SELECT name FROM discoveries WHERE checkpoint = 0") == []
    assert "before restore" in (await ada.command("checkpoint list")).text
    await ada.command("checkpoint delete", name="start")
    assert live.rows("SELECT name FROM checkpoints") == [("",)]
    review = await ada.command("focus week")
    assert "1 h" in review.text
    assert review.files["chart.png"].startswith(PNG)

    # The stand-in refuses whatever is beyond Discord's limits.
    names = [f"{n}{'*_' * 95}" for n in range(30)]
    state = {
        "discoveries": [{"name": name, "category": name[:60], "description": "*" * 4_000} for name in names],
        "modifiers": dict.fromkeys(names, names[:2]),
        "last_zone": names[0],
        "emotion": names[0],
    }
    upload = Upload("export.json", json.dumps({"schema_version": 1, "state": state}).encode())
    assert "/world show" in (await ada.command("data import", file=upload)).text
    shown, listed = await ada.command("world show"), await ada.command("world discoveries")
    assert shown.files["chart.png"].startswith(PNG)
    assert "2 of 6" in (await ada.press(listed, "◀ Older")).text
    assert "1 more find" in (await ada.command("world explore")).text
