import asyncio

import pytest
from aiohttp import web

from bot.focus.scoring import GRACE
from bot.forwarder.activitywatch import SETTLING
from bot.forwarder.http import TokenRefused, Trouble
from bot.forwarder.rounds import seconds_to_next_round
from domain.time import DAY, HOUR, MINUTE, QUARTER, SECOND
from tests.forwarder.fakes import AWAY, WINDOWS


def lengths(ends):
    return [(span.content.app or "away", (span.end - span.start) // SECOND) for span in ends.spans]


def refusal(status, **headers):
    return web.json_response({"error": "Not now."}, status=status, headers=headers)


async def test_it_starts_with_seven_days_and_then_sends_only_what_is_new(ends, start):
    ends.add(WINDOWS, 9 * DAY, 60, app="old")
    ends.add(WINDOWS, 7 * DAY + MINUTE, 180, app="on the edge")
    ends.add(WINDOWS, HOUR, 60, app="recent")
    ends.add("aw-watcher-input_desk", HOUR, 60, presses=4)
    assert await start().round() == 2
    assert lengths(ends) == [("on the edge", 120), ("recent", 60)]
    assert await start().round() == 0
    await start(days=10).round()
    assert lengths(ends) == [("old", 60), ("on the edge", 180), ("recent", 60)]


async def test_all_history_steps_over_empty_years(ends, start):
    for ago in (3000 * DAY, 400 * DAY, 399 * DAY, HOUR):
        ends.add(WINDOWS, ago, 60, app="Code")
    assert await start(all_history=True).round() == 4
    assert ends.reads < 100


async def test_a_growing_event_and_a_late_away_event_arrive_whole(ends, start):
    growing = ends.add(WINDOWS, HOUR, 3500, app="Code")
    ends.add(AWAY, HOUR, 3500, status="not-afk")
    await start().round()
    ends.clock.offset += 5 * MINUTE
    growing[1] = 3800
    ends.add(AWAY, 30 * MINUTE, 1700, status="afk")
    await start().round()
    assert lengths(ends) == [("Code", 3800), ("away", 1700)]


async def test_an_absence_of_days_is_not_lost_to_the_servers_horizon(ends, start):
    away = ends.add(AWAY, 3 * DAY, 2 * 86_400, status="afk")
    await start().round()
    ends.clock.offset += 9 * DAY
    away[1] = 11 * 86_400
    await start().round()
    assert lengths(ends) == [("away", 11 * 86_400)]


async def test_what_watchers_queued_during_an_outage_is_sent(ends, start):
    ends.add(WINDOWS, 5 * HOUR, 60, app="before")
    await start().round()
    ends.add(WINDOWS, 4 * HOUR, 60, app="queued")
    await start().round()
    assert lengths(ends) == [("before", 60), ("queued", 60)]


async def test_a_backfill_resumes_where_the_bot_failed(ends, start):
    for days in (6, 4, 2):
        ends.add(WINDOWS, days * DAY - HOUR, 60, app=f"day {days}")
    ends.faults["POST"] += [None, None, refusal(502)]
    with pytest.raises(Trouble):
        await start().round()
    ends.bodies.clear()
    await start().round()
    assert [app for app, _ in lengths(ends)] == ["day 6", "day 4", "day 2"]
    assert "day 6" not in ends.wire


async def test_bad_events_jam_nothing(ends, start, caplog):
    ends.add(WINDOWS, 3 * HOUR, -5, app="negative")
    ends.add(WINDOWS, 3 * HOUR, 5, app=["a", "list"])
    ends.add(WINDOWS, -DAY, 5, app="future")
    for minute, app in enumerate(["one", "poison", "two\ud800"]):
        ends.add(WINDOWS, HOUR - minute * MINUTE, 5, app=app, title="my words")
    ends.refuses = lambda text: refusal(422) if "poison" in text else None
    forwarder = start()
    assert (await forwarder.round(), forwarder.unusable) == (2, 2)
    assert lengths(ends) == [("one", 5), ("two", 5)]
    assert "left out" in caplog.text
    assert "my words" not in caplog.text
    assert await start().round() == 0


async def test_a_proxys_size_limit_makes_smaller_requests(ends, start):
    for minute in range(40):
        ends.add(WINDOWS, HOUR - minute * MINUTE, 5, app="Code")
    ends.refuses = lambda text: web.Response(status=413) if len(text) > 1000 else None
    assert await start().round() == 40 == len(ends.spans)


async def test_a_clock_that_is_ahead_delays_events_and_loses_none(ends, start):
    ends.bot_is_behind = HOUR
    for ago in (2 * HOUR, 40 * MINUTE, MINUTE):
        ends.add(WINDOWS, ago, 5, app="Code")
    with pytest.raises(Trouble, match="clock"):
        await start().round()
    assert len(ends.spans) == 1
    ends.bot_is_behind = 0
    await start().round()
    assert len(ends.spans) == 3


async def test_a_clock_that_was_set_back_loses_nothing(ends, start):
    ends.add(WINDOWS, MINUTE, 5, app="before")
    await start().round()
    ends.clock.offset -= 2 * HOUR
    ends.add(WINDOWS, MINUTE, 5, app="after")
    await start().round()
    assert {app for app, _ in lengths(ends)} == {"before", "after"}


@pytest.mark.parametrize("status", [200, 307, 403, 404, 422])
async def test_an_answer_that_is_not_the_bots_moves_no_place(ends, start, status):
    ends.add(WINDOWS, HOUR, 5, app="Code")
    elsewhere = {"Location": f"{ends.url}/v1/activitywatch"}
    ends.faults["POST"].append(web.Response(status=status, text="<h1>Log in</h1>", headers=elsewhere))
    with pytest.raises(Trouble):
        await start().round()
    assert ends.bodies == []
    assert await start().round() == 1


async def test_it_waits_as_told_outlives_outages_and_ends_at_a_revoked_token(ends, start, naps, caplog):
    ends.add(WINDOWS, HOUR, 5, app="Code")
    ends.faults["POST"].append(refusal(429, **{"Retry-After": "7"}))
    ends.faults["GET"] += [refusal(502), refusal(502), None, None, None, refusal(401)]
    with pytest.raises(TokenRefused):
        await asyncio.wait_for(start().forever(), 60)
    assert lengths(ends) == [("Code", 5)]
    assert naps[1:] == [60, 7, 53]
    assert caplog.text.count("502") == 1


@pytest.mark.parametrize("ago", [0, 1, 39 * SECOND, 41 * SECOND])
def test_a_round_falls_between_a_quarters_end_and_its_scoring(ago):
    at = 1000 * QUARTER - ago
    while at < 1000 * QUARTER + SETTLING:
        at += seconds_to_next_round(at) * SECOND
    assert at - 1000 * QUARTER < GRACE / 2


async def test_a_server_with_a_key_says_so_and_the_key_is_remembered(ends, start):
    ends.aw_key = "local secret"
    ends.add(WINDOWS, HOUR, 5, app="Code")
    with pytest.raises(Trouble, match="--aw-key"):
        await start().round()
    assert await start(aw_key="local secret").round() == 1
    ends.add(WINDOWS, MINUTE, 5, app="Word")
    await start().round()
    assert {app for app, _ in lengths(ends)} == {"Code", "Word"}


async def test_a_tab_without_a_host_belongs_to_this_computer_and_to_no_other(ends, start):
    ends.add("aw-watcher-web-firefox", HOUR, 60, url="https://youtube.com/", title="Cats")
    await start().round()
    assert [span.content.device for span in ends.spans] == ["desk"]
