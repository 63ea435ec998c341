from bot.core.context import Context
from bot.core.messages import Message
from domain.focus.days import natural_date
from domain.water import GOAL, after_drinking
from storage import water


def drink(ctx: Context, glasses: int) -> Message:
    today = natural_date(ctx.member, ctx.now)
    total = after_drinking(water.glasses_on(ctx.db, ctx.user_id, today), glasses)
    water.save(ctx.db, ctx.user_id, today, total)
    return Message(f"💧 {total} of {GOAL} glasses today.")
