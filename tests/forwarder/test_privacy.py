import json

import pytest
from aiohttp import web

from bot.forwarder.http import Trouble
from domain.focus.privacy import OUT_OF_STEP
from domain.time import DAY, HOUR, MINUTE, SECOND
from tests.forwarder.fakes import EDITOR, TABS, WINDOWS

CLINIC = "https://clinic.example/results"


async def test_nothing_private_is_on_the_wire(ends, start, tmp_path):
    ends.rules = [("clinic.example", "private"), ("diary", "private"), ("Code", "unheard-of")]
    ends.add(WINDOWS, 9 * HOUR, 60, app="firefox", title="SECRET — Mozilla Firefox Private Browsing")
    ends.add(WINDOWS, 8 * HOUR, 60, app="KeePassXC", title="SECRET.kdbx")
    ends.add(WINDOWS, 7 * HOUR, 60, app="Code", title="SECRET diary.md")
    ends.add(TABS, 6 * HOUR, 60, url=f"{CLINIC}/SECRET", title="A SECRET")
    ends.add(WINDOWS, 6 * HOUR + SECOND, 62, app="firefox", title="A SECRET — Mozilla Firefox")
    ends.add(TABS, 5 * HOUR, 60, url="https://example.org/SECRET", title="B SECRET", incognito=True)
    ends.add(WINDOWS, 5 * HOUR, 60, app="firefox", title="(2) SECRET, worded otherwise")
    ends.add(
        TABS, 4 * HOUR, 60, url="https://me:SECRET@example.org/a?q=SECRET#SECRET", title="Shown", x="SECRET"
    )
    ends.add(EDITOR, 3 * HOUR, 60, file="/SECRET/main.py", project="C:\\SECRET\\shop", branch="SECRET")
    await start().round()
    assert "SECRET" not in ends.wire
    assert "clinic" not in ends.wire
    buckets = json.loads(ends.wire)["buckets"]
    assert buckets[WINDOWS]["events"][0]["data"] == {"app": "firefox", "incognito": True}
    assert [event["duration"] for event in buckets[WINDOWS]["events"]] == [60, 60, 60, 62, 60]
    assert buckets[TABS]["events"][-1]["data"] == {"title": "Shown", "url": "https://example.org/a"}
    assert buckets[EDITOR]["events"][0]["data"] == {"file": "main.py - shop"}
    assert "SECRET" not in (tmp_path / "state.json").read_text()


async def test_a_window_is_judged_with_tabs_that_an_earlier_round_sent(ends, start):
    ends.add(TABS, 3 * HOUR, 7200, url=CLINIC, title="Results", incognito=True)
    await start().round()
    ends.add(WINDOWS, 3 * HOUR, 7200, app="firefox", title="SECRET")
    assert await start().round() == 1
    assert "SECRET" not in ends.wire


async def test_a_window_waits_while_a_private_tab_may_still_be_open(ends, start):
    tab = ends.add(TABS, 100 * SECOND, 30, url=CLINIC, title="Results", incognito=True)
    ends.add(WINDOWS, 100 * SECOND, 60, app="firefox", title="SECRET")
    ends.add(WINDOWS, 40 * SECOND, 20, app="firefox", title="Later")
    await start().round()
    tab[1] = 60
    ends.clock.offset += 3 * MINUTE
    await start().round()
    assert "SECRET" not in ends.wire
    windows = [(s.content.title, s.end - s.start) for s in ends.spans if s.content.kind == "window"]
    assert windows == [("", 60 * SECOND + OUT_OF_STEP), ("Later", 20 * SECOND - OUT_OF_STEP)]


async def test_nothing_is_sent_without_the_rules_as_they_are_now(ends, start):
    ends.add(WINDOWS, DAY, 60, app="Code", title="main.py")
    await start().round()
    ends.rules = [("diary", "private")]
    ends.add(WINDOWS, HOUR, 60, app="Code", title="diary.md")
    for fault in (web.Response(status=502), web.json_response({"rules": "none"})):
        ends.faults["GET"].append(fault)
        with pytest.raises(Trouble):
            await start().round()
    assert len(ends.bodies) == 1
    await start().round()
    assert "diary" not in ends.wire
    assert ends.spans[-1].content.private
