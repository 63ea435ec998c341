"""Tasks in an export."""

from typing import Self

from pydantic import Field

from bot.core.records import Instant, Record, Rows, Scope
from bot.formats.documents import Text
from bot.services.call import Call
from domain.nudges.tasks import LONGEST_TEXT, Task
from storage.nudges import tasks


class TaskRecord(Record[Task]):
    kind_name, tables = "tasks", ("tasks",)

    added_at: Instant = Field(alias="added")
    text: Text = Field(min_length=1, max_length=LONGEST_TEXT)
    done_at: Instant | None = Field(default=None, alias="done")

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        return map(cls.dump, tasks.added_between(*scope.bounds))

    @classmethod
    def add(cls, call: Call, records: list[Self]) -> None:
        """Open ones beyond the limit are kept too, and appear as others are ticked off."""
        for task in map(cls.build, records):
            if tasks.get(call.db, call.user_id, task.added_at) is None:
                tasks.save(call.db, call.user_id, task)
