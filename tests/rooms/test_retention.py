from bot.focus import corrections
from bot.rooms import leaderboard
from domain.focus.categories import Category
from domain.rooms import BoardPeriod
from domain.time import HOUR
from tests.rooms.support import SERVER
from tests.support.desk import Desk


async def assert_kept_35_days(desk, table):
    await desk.come_back_at("2026-04-08T07:00")
    assert await desk.rows(f"SELECT 1 FROM {table}")
    await desk.come_back_at("2026-04-09T11:00")
    assert await desk.rows(f"SELECT 1 FROM {table}") == []
    assert await desk.rows("SELECT 1 FROM jobs WHERE kind = 'expire_board_marks'") == []


async def test_the_mark_on_logged_time_goes_without_another_entry(desk):
    await desk.do(corrections.log_time, "Reading", HOUR, Category.PRODUCTIVE, "08:00", None)
    await assert_kept_35_days(desk, "self_reported")


async def test_a_strike_goes_without_another_strike(desk):
    await desk.do(leaderboard.join_board, SERVER, BoardPeriod.DAY, "Ada")
    await Desk(desk.app, 3).do(leaderboard.strike_entry, SERVER, BoardPeriod.DAY, desk.user_id)
    await assert_kept_35_days(desk, "board_strikes")
