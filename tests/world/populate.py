"""A world with something in each of its tables."""

from datetime import date

from domain.mood import Mood
from domain.time import HOUR
from domain.world.model import (
    PRESENT,
    Checkpoint,
    Discovery,
    Earnings,
    Explored,
    LastEmotion,
    Modifier,
    World,
)
from storage import world


async def populate(desk):
    def fill(ctx):
        own, paid = (ctx.db, ctx.user_id), Earnings(4, 1, 1, "2026-03-06")
        world.save_earnings(*own, paid)
        world.save_rests(*own, date(2026, 1, 5), 1)
        world.save(*own, World(21, 8, "Zqxisle", LastEmotion("Zqxawe", 7, 0.1), {"note": "Zqxextra"}))
        world.save_explored(*own, Explored("Zqxisle", 1))
        world.save_modifier(*own, Modifier("Zqxisle", "Zqxlight", "brighter", ctx.now + 48 * HOUR))
        world.save_discovery(*own, Discovery("artifact", "Zqxclock", "Zqxtext", "Zqxisle", ctx.now))
        world.add_checkpoint(*own, Checkpoint(ctx.now, "Zqxcheckpoint", Mood(ctx.now, ctx.now), paid))
        world.copy_world(*own, PRESENT, ctx.now)

    await desk.save(fill)
