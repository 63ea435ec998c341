"""Adds imported memories. What is here already stays, so a repeat changes nothing."""

from dataclasses import replace
from typing import Any

from bot.formats.export.memory_records import MemoryRecord
from bot.formats.export.scope import ALL_TIME
from bot.services.call import Call
from bot.services.memory import keeping
from domain.memory.topics import topic_of
from domain.refusal import Refusal
from storage import chat
from storage.memory import forgetting, memories


def add_memories(call: Call, records: list[dict[str, Any]]) -> None:
    new = [record for record in map(MemoryRecord.model_validate, records) if not _is_here(call, record)]
    if len(new) > keeping.room(call):
        raise Refusal(
            f"The import stopped at your limit of {call.installation.caps.memories:,} memories. What came "
            "before is kept. Forget some, or have the operator raise DAYKEEPER_MAX_MEMORIES, "
            "and import it again."
        )
    unnumbered = [
        replace(record.as_memory(), topic=topic_of(record.text) if record.topic is None else record.topic)
        for record in new
    ]
    for record, memory in zip(new, keeping.add(call, unnumbered), strict=True):
        for turn_at in record.chat_turns:
            if chat.has_turn(call.db, call.user_id, turn_at):
                forgetting.mention(call.db, call.user_id, memory.id, turn_at)


def _is_here(call: Call, record: MemoryRecord) -> bool:
    start, end = (0, ALL_TIME) if record.undated else (record.at, record.at)
    return memories.with_text(call.db, call.user_id, record.text, start, end) is not None


STEPS = {"memories": add_memories}
