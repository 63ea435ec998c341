"""Hands the data of a signed delivery or a channel post to the feature that it is for."""

from collections.abc import Callable
from typing import Any

from bot.formats.senders.envelopes import Envelope
from bot.services import deliveries
from bot.services.call import Call
from bot.services.deliveries import Answer
from bot.services.flows import devices, phone_use, remembering
from bot.services.focus import intake
from bot.services.habits import preferences
from domain.text import shortened


def take_envelope(call: Call, source_id: str, envelope: Envelope) -> Answer:
    """An unknown type succeeds, or its sender would try it again for days."""
    takers: dict[str, Callable[[Call, Any], Answer]] = {
        "activity": intake.take_activity,
        "phone": lambda call, read: phone_use.take_events(call, source_id, read),
        "device": devices.take_device,
        "memories": remembering.take_memories,
        "overrides": preferences.take_override,
    }
    if envelope.type in takers:
        return takers[envelope.type](call, envelope.read)
    why = f'The type "{shortened(envelope.type, 40)}" was passed over; I take {", ".join(takers)}.'
    deliveries.note_failure(call, source_id, why)
    return {"ignored": why}
