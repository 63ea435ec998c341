"""The export's records of memories."""

from typing import Annotated, Any

from pydantic import Field

from bot.formats.documents import Flag, Text
from bot.formats.export.records import Instant, Record, iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.memory.model import FIRST_CLARITY, LONGEST_TEXT, MOST_CLARITY, Memory, Quality
from storage.memory import forgetting, memories


class MemoryRecord(Record):
    kind_name = "memories"
    at: Instant
    text: Text = Field(min_length=1, max_length=LONGEST_TEXT)
    quality: Quality = Quality.NEUTRAL
    clarity: float = Field(default=FIRST_CLARITY, ge=0, le=MOST_CLARITY)
    recalled: Instant | None = None
    extra: dict[str, Any] = Field(default_factory=dict)
    topic: Annotated[Text, Field(max_length=300)] | None = None
    drawn_by_model: Flag = False
    excused_from: Instant | None = None
    excused_until: Instant | None = None
    chat_turns: list[Instant] = Field(default_factory=list)
    undated: Flag = False  # its tool keeps no time, so its text alone tells whether it is here already

    def as_memory(self) -> Memory:
        start, end = self.excused_from, self.excused_until
        return Memory(
            *(0, self.at, self.text, self.quality, self.clarity, self.recalled or self.at, self.extra),
            drawn=self.drawn_by_model,
            excuses=(start, end) if start and end and start < end else None,
        )


def _memories(scope: Scope) -> Rows:
    for memory in memories.between(*scope.bounds):
        start, end = map(iso, memory.excuses) if memory.excuses else (None, None)
        yield {
            "at": iso(memory.at),
            "text": memory.text,
            "quality": memory.quality,
            "clarity": memory.clarity,
            "recalled": iso(memory.recalled_at),
            "extra": memory.extra,
            "topic": memory.topic,
            "superseded": memory.superseded,
            "drawn_by_model": memory.drawn,
            "excused_from": start,
            "excused_until": end,
            "chat_turns": [iso(at) for at in forgetting.mentions(scope.db, scope.member.id, memory.id)],
        }


KINDS = (RecordKind("memories", ("memories", "memory_mentions"), _memories, MemoryRecord),)
