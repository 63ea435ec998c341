"""Nudges, and what was learned from them, in an export."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from bot.core.context import Context
from bot.core.documents import Text
from bot.core.records import ExportScope, Instant, InstantOrZero, Record, Rows
from domain.coach import (
    KEPT_FOR,
    Arbiter,
    Experience,
    Nudge,
    NudgeAnswer,
    NudgeKind,
    NudgeOutcome,
    SuccessCount,
)
from storage import coach

_Count = Annotated[float, Field(ge=0, le=1e6)]
_Name = Annotated[Text, Field(max_length=20)]
_Times = Annotated[int, Field(ge=0, le=100)]


class NudgeRecord(Record[Nudge]):
    kind_name, tables = "nudges", ("nudges",)

    at: Instant
    kind: NudgeKind
    score_before: int = Field(default=0, ge=0, le=10)
    outcome: NudgeOutcome
    answer: NudgeAnswer = NudgeAnswer.NONE

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        return map(cls.dump, coach.nudges_between(*scope.bounds))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        for nudge in map(cls.build, records):
            if 0 <= ctx.now - nudge.at < KEPT_FOR and coach.get_nudge(ctx.db, ctx.user_id, nudge.at) is None:
                coach.save_nudge(ctx.db, ctx.user_id, nudge)


class ExperienceRecord(Record[Experience]):
    kind_name, tables = "nudge_learning", ("arbiters",)

    faded_at: InstantOrZero = Field(default=0, alias="as_of")
    tallies: dict[_Name, tuple[_Count, _Count]] = Field(max_length=100, alias="tries_and_successes")
    fewer: dict[NudgeKind, _Times] = Field(default_factory=dict, alias="asked_for_fewer")

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        if (arbiter := coach.get_arbiter(*scope.owner)) != Arbiter():
            yield cls.dump(arbiter.experience)

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        """Merges the import with what was learned here, which wins where both have a figure."""
        here, imported = coach.get_arbiter(ctx.db, ctx.user_id).experience, records[0]
        tallies = {
            name: SuccessCount(tries, min(tries, good)) for name, (tries, good) in imported.tallies.items()
        }
        merged = replace(
            here,
            tallies={**tallies, **here.tallies},
            faded_at=here.faded_at or imported.faded_at,
            fewer={**imported.fewer, **here.fewer},
        )
        coach.update_arbiter(ctx.db, ctx.user_id, experience=merged)
