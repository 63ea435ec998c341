"""A world with something in each of its tables."""

from datetime import date

from domain.mood.model import Mood
from domain.time import HOUR
from domain.world.earning import Earnings
from domain.world.model import PRESENT, Checkpoint, Discovery, Explored, LastEmotion, Modifier, World
from storage.world import checkpoints, discoveries, earnings, worlds


async def populate(desk):
    def fill(call):
        own, paid = (call.db, call.user_id), Earnings(4, 1, 1, "2026-03-06")
        earnings.save(*own, paid)
        earnings.note_rests(*own, date(2026, 1, 5), 1)
        worlds.save(*own, World(21, 8, "Zqxisle", LastEmotion("Zqxawe", 7, 0.1), {"note": "Zqxextra"}))
        worlds.save_explored(*own, Explored("Zqxisle", 1))
        worlds.save_modifier(*own, Modifier("Zqxisle", "Zqxlight", "brighter", call.now + 48 * HOUR))
        discoveries.save(*own, Discovery("artifact", "Zqxclock", "Zqxtext", "Zqxisle", call.now))
        checkpoints.add(*own, Checkpoint(call.now, "Zqxcheckpoint", Mood(call.now, call.now), paid))
        checkpoints.copy_world(*own, PRESENT, call.now)

    await desk.save(fill)
