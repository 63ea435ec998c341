"""Erasing somebody who took part in deals."""

from bot.messages.deals import offers
from bot.messages.model import Message, to_json
from bot.services.call import Call
from bot.services.deals import mishaps
from bot.services.deals.negotiation import Negotiation
from domain.time import DAY
from storage import outbox, tombstones
from storage.deals import deals, erasure


def forget_party(call: Call) -> bool:
    """False where no deal names them."""
    if erasure.known_since(call.db, call.user_id) is None:
        return False
    theirs = deals.of_creator(call.db, call.user_id)
    at = max(call.now, erasure.known_until(call.db, call.user_id))  # the clock may have been set back
    tombstone = tombstones.Tombstone(at, erasure.PARTY, str(call.user_id))
    tombstones.apply(call.db, tombstone)
    tombstones.record(call.db, tombstone)
    for before in theirs:
        if scrubbed := deals.get(call.db, before.id):
            talk = Negotiation(call.db, call.now, scrubbed)
            mishaps.end_for_erasure(talk)
            talk.save()
        if before.live and before.thread_id:  # the deal no longer knows its thread
            farewell = to_json(Message(offers.ERASED))
            outbox.add(call.db, None, f"{outbox.CHANNEL}:{before.thread_id}", farewell, call.now + DAY)
    return True
