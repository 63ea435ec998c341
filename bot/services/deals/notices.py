"""What the managers are told of no deal in particular."""

from bot.messages.model import Message, to_json
from bot.services.call import Call
from domain.deals.campaign import Setup
from domain.time import DAY
from storage import outbox


def tell_managers(call: Call, setup: Setup, message: Message) -> None:
    outbox.add(call.db, None, f"{outbox.CHANNEL}:{setup.escalations_id}", to_json(message), call.now + DAY)
