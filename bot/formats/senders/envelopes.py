"""`{"type", "data"}`, as the signed route and channel posts carry it. The data is another route's body."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.formats.activity import Wishes, read_either, whole_or_sliced
from bot.formats.device import read_device
from bot.formats.documents import Lenient, Text, checked, parse_json
from bot.formats.memories import read_memories
from bot.formats.overrides import read_override
from bot.formats.senders.phone import read_phone
from bot.formats.spans import Reader
from domain.refusal import Refusal

READERS: dict[str, Callable[[Any, Reader, Wishes, str], object]] = {
    "activity": lambda data, reader, wishes, _: whole_or_sliced(read_either(data, reader), wishes),
    "phone": lambda data, reader, _, device: read_phone(data, reader, device),
    "device": lambda data, reader, *_: read_device(data, reader.zone, reader.now),
    "memories": lambda data, reader, *_: read_memories(data, reader.zone, reader.now),
    "overrides": lambda data, reader, *_: read_override(data, reader.zone, reader.now),
}


class _Envelope(Lenient):
    type: Text = ""
    data: Any = None


@dataclass(frozen=True)
class Envelope:
    type: str
    read: Any = None  # None where the type is unknown


def read_envelope(body: bytes, reader: Reader, wishes: Wishes, device: str) -> Envelope:
    given = checked(_Envelope, parse_json(body))
    kind = given.type.lower()
    if kind not in READERS:
        return Envelope(kind)
    if given.data is None:
        raise Refusal("data is missing.")
    return Envelope(kind, READERS[kind](given.data, reader, wishes, device))
