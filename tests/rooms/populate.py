"""The sample member's rows of rooms and leaderboards. Their logged hour is self-reported already."""

from bot.rooms import leaderboard
from domain.rooms import BoardPeriod, RoomChoice, Stay
from domain.time import HOUR
from storage import rooms

SERVER, ROOM = 7001, 7002


async def populate(desk):
    await desk.save(leaderboard.join_board, SERVER, BoardPeriod.WEEK, "Zqxstudent")
    await desk.save(leaderboard.strike_entry, SERVER, BoardPeriod.DAY, desk.user_id)

    def asleep_in_a_room(ctx):
        rooms.add_room(ctx.db, SERVER, ROOM)
        rooms.save_choice(ctx.db, ctx.user_id, RoomChoice(welcomed=True))
        began, ran_out = ctx.now - 3 * HOUR, ctx.now - HOUR
        rooms.save_stay(ctx.db, Stay(ctx.user_id, SERVER, ROOM, "voice", began, ran_out, ran_out, asks=2))

    await desk.save(asleep_in_a_room)
