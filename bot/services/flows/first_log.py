"""The form that gets a newcomer a first score."""

from bot.messages.help import with_the_way_to_the_day
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.focus import corrections
from domain.categories.model import Category


def log_time(call: Call, activity: str, length: int) -> Message:
    return with_the_way_to_the_day(
        corrections.log_time(call, activity, length, Category.PRODUCTIVE, None, None)
    )
