"""How tasks are exported and imported."""

from typing import Self

from pydantic import Field

from bot.core.context import Context
from bot.core.documents import Text
from bot.core.records import ExportScope, Instant, Record, Rows
from domain.tasks import MAX_TEXT, Task
from storage import tasks


class TaskRecord(Record[Task]):
    kind_name, tables = "tasks", ("tasks",)

    added_at: Instant = Field(alias="added")
    text: Text = Field(min_length=1, max_length=MAX_TEXT)
    done_at: Instant | None = Field(default=None, alias="done")

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        return map(cls.dump, tasks.added_between(*scope.bounds))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        """Imports the new tasks. Open ones beyond the limit appear as others are ticked off."""
        for task in map(cls.build, records):
            if tasks.get(ctx.db, ctx.user_id, task.added_at) is None:
                tasks.save(ctx.db, ctx.user_id, task)
