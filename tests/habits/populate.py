"""Something in each of the habits' tables, for the sample member."""

from bot.habits import devices, points, preferences
from domain.habits.battery import DeviceReport
from domain.habits.preferences import Choice
from domain.time import DAY, MINUTE
from storage.focus import intervals
from storage.habits import points as stored_points


def _learn(ctx):
    stored_points.reset(ctx.db, ctx.user_id, ctx.now - 400 * DAY)
    for minutes, percent in ((30, 80), (15, 75), (0, 71)):
        devices.take_report(ctx, DeviceReport("Zqxbook", ctx.now - minutes * MINUTE, percent, True, 55.5))
        preferences.take_override(
            ctx, Choice("Zqxlamp", "Zqxden", ctx.now - minutes * MINUTE, 40, ["Zqxwarm", 65])
        )
    for interval in intervals.between(ctx.db, ctx.user_id, 0, ctx.now):
        points.record(ctx, interval, 1)
    points.fit_profile(ctx, None)
    points.note_cycle(ctx, 1, conflict=True)


async def populate(desk):
    await desk.save(_learn)
