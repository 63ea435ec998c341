"""The sample member's rows of rooms and leaderboards. Their logged hour is self-reported already."""

from bot.services.rooms import leaderboard
from domain.rooms.leaderboard import Period
from domain.rooms.stays import Choice, Stay
from domain.time import HOUR
from storage.rooms import rooms, stays

SERVER, ROOM = 7001, 7002


async def populate(desk):
    await desk.save(leaderboard.join_board, SERVER, Period.WEEK, "Zqxstudent")
    await desk.save(leaderboard.strike_entry, SERVER, Period.DAY, desk.user_id)

    def asleep_in_a_room(call):
        rooms.add(call.db, SERVER, ROOM)
        rooms.save_choice(call.db, call.user_id, Choice(welcomed=True))
        began, ran_out = call.now - 3 * HOUR, call.now - HOUR
        stays.save(call.db, Stay(call.user_id, SERVER, ROOM, "voice", began, ran_out, ran_out, asks=2))

    await desk.save(asleep_in_a_room)
