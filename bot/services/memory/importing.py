from typing import Any

from bot.formats.export.memory_records import MemoryRecord
from bot.services.call import Call
from storage.memory import memories


def add_memories(call: Call, records: list[dict[str, Any]]) -> None:
    memories.add(
        call.db, call.user_id, [MemoryRecord.model_validate(r).as_memory() for r in records], call.now
    )


STEPS = {"memories": add_memories}
