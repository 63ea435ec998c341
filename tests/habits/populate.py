"""Something in each of the habits' tables, for the sample member."""

from bot.services.habits import battery, points, preferences, totals
from domain.habits.battery import Report
from domain.habits.preferences import Choice
from domain.time import DAY, MINUTE
from storage.focus import intervals
from storage.habits import points as stored_points


def _learn(call):
    stored_points.reset(call.db, call.user_id, call.now - 400 * DAY)
    for minutes, percent in ((30, 80), (15, 75), (0, 71)):
        battery.take_report(call, Report("Zqxbook", call.now - minutes * MINUTE, percent, True, 55.5))
        preferences.take_override(
            call, Choice("Zqxlamp", "Zqxden", call.now - minutes * MINUTE, 40, ["Zqxwarm", 65])
        )
    for interval in intervals.between(call.db, call.user_id, 0, call.now):
        points.record(call, interval, 1)
    points.fit_profile(call, None)
    totals.note_cycle(call, 1, conflict=True)


async def populate(desk):
    await desk.save(_learn)
