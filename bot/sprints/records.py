"""Sprints in an export."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from bot.core.records import Instant, Name, Record, Rows, Scope, in_seconds
from bot.services.call import Call
from bot.services.job_kinds import REFOLD_DAYS
from domain.focus.breaks import BreakKind
from domain.nudges.sprints import Rating, Sprint, State
from domain.time import DAY
from storage import jobs
from storage.focus import breaks
from storage.nudges import sprints

_Duration = Annotated[int, in_seconds(Annotated[float, Field(ge=0, le=1e6)])]


class SprintRecord(Record[Sprint]):
    kind_name, tables = "sprints", ("sprints",)

    start: Instant
    end: Instant
    break_until: Instant
    state: State
    goal: Name = ""
    task: Instant | None = Field(default=None, alias="task_added")
    focused: _Duration = Field(default=0, alias="focused_seconds")
    rating: Rating = Rating.NONE

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.start <= self.end <= self.break_until <= self.start + DAY:
            raise ValueError("must end after its start, and within a day")
        return self

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        return map(cls.dump, sprints.begun_between(*scope.bounds))

    @classmethod
    def add(cls, call: Call, records: list[Self]) -> None:
        """One that was running ends here without a word: its timer stayed behind."""
        for record in records:
            sprint = record.build(state=State.FINISHED if record.state is State.RUNNING else record.state)
            here = breaks.overlapping(call.db, call.user_id, sprint.start, sprint.end)
            in_the_way = any(each.kind is BreakKind.SPRINT for each in here) or sprint.start > call.now
            if not (in_the_way or sprints.get(call.db, call.user_id, sprint.start)):
                sprints.save(call.db, call.user_id, sprint)
                stretch = f"{sprint.start}-{sprint.break_until}"  # a sprint decides what is on duty
                jobs.schedule(call.db, jobs.Job(REFOLD_DAYS, call.user_id, call.now, stretch))
        sprints.keep_newest(call.db, call.user_id)
