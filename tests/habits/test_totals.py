import re
from random import Random

from bot.habits import points, views
from domain.habits.points import RUNS_KEPT, UPTIME_TICK, extended, uptime_since
from domain.time import DAY, HOUR, MINUTE
from storage.habits.points import record_uptime
from tests.support.desk import Desk


async def status(desk):
    return {field.name: field.value for field in (await desk.ask(views.show_status, MINUTE)).fields}


async def stay_up(desk, time):
    booted_at = desk.now
    for _ in range(time // UPTIME_TICK):
        desk.app.clock.offset += UPTIME_TICK
        await desk.app.db.transact(None, record_uptime, booted_at, desk.now)


async def test_status_adds_up_its_totals_in_a_members_words(desk):
    assert (await status(desk))["Nudges sent"] == "0"
    for actions, conflict in ((1, True), (0, False), (0, False), (1, False)):
        await desk.save(points.count_check, actions, conflict)
    assert list((await status(desk)).values())[:4] == ["4", "2 (50 in 100 checks)", "1", "4 March 2026"]
    assert not re.search("cycle|action|conflict", repr(await desk.ask(views.show_status, MINUTE)), re.I)


async def test_uptime_counts_from_each_members_start_without_downtime_and_without_a_row_of_theirs(desk):
    await stay_up(desk, HOUR)
    bob = await Desk(desk.app, 2002).start()
    desk.app.clock.offset += DAY
    await stay_up(desk, 30 * MINUTE)
    assert [(await status(each))["Time online since then"] for each in (desk, bob)] == [
        "1 h 30 min",
        "30 min",
    ]
    assert await desk.rows("SELECT * FROM lifetime_totals") == []
    assert "1 h 30 min" in (await Desk(desk.app, 3003).ask(views.show_status, MINUTE)).body


def test_uptime_never_goes_back_through_restarts_and_clock_steps_and_its_log_is_capped():
    random, runs, now = Random(1), [], DAY
    members = dict.fromkeys(range(0, 30 * DAY, 3 * DAY), 0)
    for _ in range(10 * RUNS_KEPT):
        booted_at = now + random.randint(-20, 90) * MINUTE
        runs = extended(runs, booted_at, now := booted_at + random.randint(0, 12) * MINUTE)
        for started_at, before in members.items():
            members[started_at] = uptime_since(runs, started_at)
            assert before <= members[started_at] <= max(0, runs[-1].end - started_at if runs else 0)
    assert len(runs) == RUNS_KEPT
