"""The export's records of a world. Those of a checkpoint's world name it by its time."""

import datetime
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from bot.formats.documents import Lenient, Text
from bot.formats.export.mood_records import MoodRecord
from bot.formats.export.records import Instant, Record, iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.text import storable
from domain.world.earning import Earnings
from domain.world.model import PRESENT, Checkpoint, Discovery, Explored, LastEmotion, Modifier, World
from storage.world import checkpoints, discoveries, earnings, worlds

LONGEST_EXTRA = 8_000
MOST_POINTS = 10**7


def storable_extra(extra: dict[str, Any]) -> dict[str, Any]:
    text = storable(json.dumps(extra, ensure_ascii=False))
    if len(text) > LONGEST_EXTRA:
        raise ValueError(f"must hold at most {LONGEST_EXTRA:,} characters")
    return dict(json.loads(text, parse_constant=str))  # NaN is not JSON, so it is kept as text


_Extra = Annotated[dict[str, Any], AfterValidator(storable_extra), Field(default_factory=dict)]
_Count = Annotated[int, Field(ge=0, le=MOST_POINTS)]
_Label = Annotated[Text, Field(max_length=200)]


class _Earned(Lenient):
    focused_hours: _Count = 0
    breaks: _Count = 0
    days_talked: _Count = 0


def _earned(paid: Earnings) -> dict[str, Any]:
    return {"focused_hours": paid.hours, "breaks": paid.rests, "days_talked": paid.talks}


class EarningsRecord(Record, _Earned):
    kind_name = "world_earnings"
    last_talked: datetime.date | None = None

    def as_earnings(self) -> Earnings:
        return Earnings(self.focused_hours, self.breaks, self.days_talked, str(self.last_talked or ""))


class CheckpointRecord(Record, _Earned):
    kind_name = "checkpoints"
    at: Instant
    name: Text = Field(default="", max_length=40)
    mood: MoodRecord

    def as_checkpoint(self) -> Checkpoint:
        paid = Earnings(self.focused_hours, self.breaks, self.days_talked)
        return Checkpoint(self.at, self.name, self.mood.as_mood(), paid)


class PartRecord(Record):
    checkpoint: Instant | None = None  # None in the present world
    extra: _Extra


class _Emotion(Lenient):
    name: _Label = Field(min_length=1)
    intensity: float = 0
    dominance: float = 0


class WorldRecord(PartRecord):
    kind_name = "worlds"
    brought_intellect: _Count = 0
    brought_senses: _Count = 0
    last_zone: _Label = ""
    last_emotion: _Emotion | None = None

    def as_world(self) -> World:
        emotion = LastEmotion(**self.last_emotion.model_dump()) if self.last_emotion else None
        return World(self.brought_intellect, self.brought_senses, self.last_zone, emotion, self.extra)


class ZoneRecord(PartRecord):
    kind_name = "explored_zones"
    zone: _Label = Field(min_length=1)
    visits: _Count = 0

    def as_explored(self) -> Explored:
        return Explored(self.zone, self.visits, self.extra)


class ModifierRecord(PartRecord):
    kind_name = "zone_modifiers"
    zone: _Label = Field(min_length=1)
    type: _Label = Field(min_length=1)
    effect: _Label = ""
    expires: Instant

    def as_modifier(self) -> Modifier:
        return Modifier(self.zone, self.type, self.effect, self.expires, self.extra)


class DiscoveryRecord(PartRecord):
    kind_name = "discoveries"
    category: Text = Field(min_length=1, max_length=60)
    name: Text = Field(min_length=1, max_length=500)
    text: Text = Field(default="", max_length=4_000)
    zone: _Label = ""
    found: Instant
    withdrawn: Instant | None = None

    def as_discovery(self) -> Discovery:
        return Discovery(
            self.category, self.name, self.text, self.zone, self.found, self.withdrawn or 0, self.extra
        )


def _earnings(scope: Scope) -> Rows:
    if (paid := earnings.get(scope.db, scope.member.id)) != Earnings():
        yield _earned(paid) | {"last_talked": paid.talked_on or None}


def _checkpoints(scope: Scope) -> Rows:
    for at in checkpoints.names(scope.db, scope.member.id):
        if saved := checkpoints.get(scope.db, scope.member.id, at):
            yield {
                "at": iso(at),
                "name": saved.name,
                "mood": MoodRecord.of(saved.mood),
                **_earned(saved.earnings),
            }


def _world(scope: Scope, checkpoint: int) -> Rows:
    if (world := worlds.get(scope.db, scope.member.id, checkpoint)) != World():
        yield asdict(world)


def _zones(scope: Scope, checkpoint: int) -> Rows:
    return map(asdict, worlds.explored(scope.db, scope.member.id, checkpoint))


def _modifiers(scope: Scope, checkpoint: int) -> Rows:
    for row in map(asdict, worlds.modifiers(scope.db, scope.member.id, 0, checkpoint)):
        yield {"expires": iso(row.pop("expires_at")), **row}


def _discoveries(scope: Scope, checkpoint: int) -> Rows:
    for row in map(asdict, discoveries.stream(scope.db, scope.member.id, checkpoint)):
        found, withdrawn = row.pop("found_at"), row.pop("withdrawn_at")
        yield row | {"found": iso(found), "withdrawn": iso(withdrawn) if withdrawn else None}


def _part(record: type[PartRecord], rows: Callable[[Scope, int], Rows]) -> RecordKind:
    def of_every_world(scope: Scope) -> Iterable[dict[str, Any]]:
        for at in (PRESENT, *checkpoints.names(scope.db, scope.member.id)):
            yield from (row | {"checkpoint": iso(at) if at else None} for row in rows(scope, at))

    return RecordKind(record.kind_name, (record.kind_name,), of_every_world, record)


KINDS = (
    RecordKind("world_earnings", ("world_earnings",), _earnings, EarningsRecord),
    RecordKind("checkpoints", ("checkpoints",), _checkpoints, CheckpointRecord),
    _part(ZoneRecord, _zones),
    _part(WorldRecord, _world),
    _part(ModifierRecord, _modifiers),
    _part(DiscoveryRecord, _discoveries),
)
