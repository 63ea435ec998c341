from bot.messages.model import Message
from bot.services.call import Call
from domain.focus.days import natural_date
from domain.water import GOAL, after_drinking
from storage import water


def drink(call: Call, glasses: int) -> Message:
    today = natural_date(call.member, call.now)
    total = after_drinking(water.glasses_on(call.db, call.user_id, today), glasses)
    water.save(call.db, call.user_id, today, total)
    return Message(f"💧 {total} of {GOAL} glasses today.")
