"""Nudges, and what was learned from them, in an export."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from bot.core.records import Instant, InstantOrZero, Record, Rows, Scope
from bot.formats.documents import Text
from bot.services.call import Call
from domain.nudges.arbiter import Arbiter
from domain.nudges.experience import Experience, Tally
from domain.nudges.model import KEPT_FOR, Answer, Kind, Nudge, Outcome
from storage.nudges import arbiters, sent

_Count = Annotated[float, Field(ge=0, le=1e6)]
_Name = Annotated[Text, Field(max_length=20)]
_Times = Annotated[int, Field(ge=0, le=100)]


class NudgeRecord(Record[Nudge]):
    kind_name, tables = "nudges", ("nudges",)

    at: Instant
    kind: Kind
    score_before: int = Field(default=0, ge=0, le=10)
    outcome: Outcome
    answer: Answer = Answer.NONE

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        return map(cls.dump, sent.between(*scope.bounds))

    @classmethod
    def add(cls, call: Call, records: list[Self]) -> None:
        for nudge in map(cls.build, records):
            if 0 <= call.now - nudge.at < KEPT_FOR and sent.get(call.db, call.user_id, nudge.at) is None:
                sent.save(call.db, call.user_id, nudge)


class ExperienceRecord(Record[Experience]):
    kind_name, tables = "nudge_learning", ("arbiters",)

    faded_at: InstantOrZero = Field(default=0, alias="as_of")
    tallies: dict[_Name, tuple[_Count, _Count]] = Field(max_length=100, alias="tries_and_successes")
    fewer: dict[Kind, _Times] = Field(default_factory=dict, alias="asked_for_fewer")

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        if (arbiter := arbiters.get(*scope.owner)) != Arbiter():
            yield cls.dump(arbiter.experience)

    @classmethod
    def add(cls, call: Call, records: list[Self]) -> None:
        arbiter, there = arbiters.get(call.db, call.user_id), records[0]
        here = arbiter.experience
        tallies = {name: Tally(tries, min(tries, good)) for name, (tries, good) in there.tallies.items()}
        merged = replace(
            here,
            tallies={**tallies, **here.tallies},
            faded_at=here.faded_at or there.faded_at,
            fewer={**there.fewer, **here.fewer},
        )
        arbiters.save(call.db, call.user_id, replace(arbiter, experience=merged))
