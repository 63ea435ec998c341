"""Memories in an export."""

from typing import Any, Self

from pydantic import Field

from bot.core.records import ALL_TIME, Instant, InstantOrZero, Name, Record, Rows, Scope
from bot.formats.documents import Flag, Text
from bot.services.call import Call
from bot.services.memory import keeping
from domain.memory.model import FIRST_CLARITY, LONGEST_TEXT, MOST_CLARITY, Memory, Quality
from domain.memory.topics import topic_of
from domain.refusal import Refusal
from storage import chat
from storage.memory import forgetting, memories


class MemoryRecord(Record[Memory]):
    kind_name, tables = "memories", ("memories", "memory_mentions")
    also_exported = ("superseded",)

    at: Instant
    text: Text = Field(min_length=1, max_length=LONGEST_TEXT)
    quality: Quality = Quality.NEUTRAL
    clarity: float = Field(default=FIRST_CLARITY, ge=0, le=MOST_CLARITY)
    recalled_at: InstantOrZero = Field(default=0, alias="recalled")
    extra: dict[str, Any] = Field(default_factory=dict)
    topic: Name | None = None
    drawn: Flag = Field(default=False, alias="drawn_by_model")
    excused_from: Instant | None = None
    excused_until: Instant | None = None
    chat_turns: list[Instant] = Field(default_factory=list)
    undated: Flag = False  # from a tool that keeps no time, so its text alone tells whether it is here

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        for memory in memories.between(*scope.bounds):
            start, end = memory.excuses or (None, None)
            turns = forgetting.mentions(*scope.owner, memory.id)
            row = cls.dump(memory, excused_from=start, excused_until=end, chat_turns=turns, undated=False)
            del row["undated"]
            yield row

    @classmethod
    def add(cls, call: Call, records: list[Self]) -> None:
        new = [record for record in records if not record.is_here(call)]
        if len(new) > keeping.room(call):
            raise Refusal(
                f"The import stopped at your limit of {call.installation.caps.memories:,} memories. "
                "What came before is kept. Forget some, or have the operator raise DAYKEEPER_MAX_MEMORIES, "
                "and import it again."
            )
        for record, memory in zip(new, keeping.add(call, [each.unnumbered() for each in new]), strict=True):
            for turn_at in record.chat_turns:
                if chat.has_turn(call.db, call.user_id, turn_at):
                    forgetting.mention(call.db, call.user_id, memory.id, turn_at)

    def is_here(self, call: Call) -> bool:
        start, end = (0, ALL_TIME) if self.undated else (self.at, self.at)
        return memories.with_text(call.db, call.user_id, self.text, start, end) is not None

    def unnumbered(self) -> Memory:
        start, end = self.excused_from, self.excused_until
        return self.build(
            id=0,
            recalled_at=self.recalled_at or self.at,
            topic=topic_of(self.text) if self.topic is None else self.topic,
            excuses=(start, end) if start and end and start < end else None,
        )
