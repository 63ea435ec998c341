"""The export's records of tasks, sprints and nudges."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from bot.formats.documents import Text
from bot.formats.export.records import Instant, Name, Record, iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.nudges.arbiter import Arbiter
from domain.nudges.experience import Experience, Tally
from domain.nudges.model import Answer, Kind, Nudge, Outcome
from domain.nudges.sprints import Rating, Sprint, State
from domain.nudges.tasks import LONGEST_TEXT, Task
from domain.time import DAY, SECOND
from storage.nudges import arbiters, sent, sprints, tasks

_Count = Annotated[float, Field(ge=0, le=1e6)]


class TaskRecord(Record):
    kind_name = "tasks"
    added: Instant
    text: Text = Field(min_length=1, max_length=LONGEST_TEXT)
    done: Instant | None = None

    @staticmethod
    def of(task: Task) -> dict[str, Any]:
        return {"added": iso(task.added_at), "text": task.text, "done": task.done_at and iso(task.done_at)}

    def as_task(self) -> Task:
        return Task(self.added, self.text, self.done)


class SprintRecord(Record):
    kind_name = "sprints"
    start: Instant
    end: Instant
    break_until: Instant
    state: State
    goal: Name = ""
    task_added: Instant | None = None
    focused_seconds: _Count = 0
    rating: Rating = Rating.NONE

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.start <= self.end <= self.break_until <= self.start + DAY:
            raise ValueError("must end after its start, and within a day")
        return self

    @staticmethod
    def of(sprint: Sprint) -> dict[str, Any]:
        return {
            "start": iso(sprint.start),
            "end": iso(sprint.end),
            "break_until": iso(sprint.break_until),
            "state": sprint.state,
            "goal": sprint.goal,
            "task_added": sprint.task and iso(sprint.task),
            "focused_seconds": sprint.focused / SECOND,
            "rating": sprint.rating,
        }

    def as_sprint(self) -> Sprint:
        """One that was running ends here without a word: its timer stayed behind."""
        state = State.FINISHED if self.state is State.RUNNING else self.state
        focused = round(self.focused_seconds * SECOND)
        return Sprint(
            self.start, self.end, self.break_until, state, self.goal, self.task_added, focused, self.rating
        )


class NudgeRecord(Record):
    kind_name = "nudges"
    at: Instant
    kind: Kind
    score_before: int = Field(default=0, ge=0, le=10)
    outcome: Outcome
    answer: Answer = Answer.NONE

    @staticmethod
    def of(nudge: Nudge) -> dict[str, Any]:
        return {name: value for name, value in vars(nudge).items() if name != "subject"} | {
            "at": iso(nudge.at)
        }

    def as_nudge(self) -> Nudge:
        return Nudge(self.at, self.kind, "", self.score_before, self.outcome, self.answer)


class ExperienceRecord(Record):
    kind_name = "nudge_learning"
    as_of: Instant | None = None
    tries_and_successes: dict[Annotated[Text, Field(max_length=20)], tuple[_Count, _Count]] = Field(
        max_length=100
    )
    asked_for_fewer: dict[Kind, Annotated[int, Field(ge=0, le=100)]] = Field(default_factory=dict)

    def as_experience(self) -> Experience:
        tallies = {
            name: Tally(tries, min(tries, good)) for name, (tries, good) in self.tries_and_successes.items()
        }
        return Experience(tallies, self.as_of or 0, self.asked_for_fewer)


def _experience(scope: Scope) -> Rows:
    arbiter = arbiters.get(scope.db, scope.member.id)
    if arbiter != Arbiter():
        learned = arbiter.experience
        as_of = iso(learned.faded_at) if learned.faded_at else None
        yield {"as_of": as_of, "tries_and_successes": learned.tallies, "asked_for_fewer": learned.fewer}


KINDS = (
    RecordKind(
        "tasks", ("tasks",), lambda scope: map(TaskRecord.of, tasks.added_between(*scope.bounds)), TaskRecord
    ),
    RecordKind(
        "sprints",
        ("sprints",),
        lambda scope: map(SprintRecord.of, sprints.begun_between(*scope.bounds)),
        SprintRecord,
    ),
    RecordKind(
        "nudges", ("nudges",), lambda scope: map(NudgeRecord.of, sent.between(*scope.bounds)), NudgeRecord
    ),
    RecordKind("nudge_learning", ("arbiters",), _experience, ExperienceRecord),
)
