"""A member's world in an export. The records of a checkpoint's world name it by its time."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, Field

from bot.core.context import Context
from bot.core.documents import Lenient, Text
from bot.core.records import Fields, Instant, InstantOrZero, Record, Rows, Scope, Via, nested
from bot.members.membership import speak
from bot.mood.records import MoodRecord
from bot.world import growth, messages
from bot.world.growth import built_in_atlas
from domain.focus.days import natural_date
from domain.members import Speech
from domain.mood import Mood
from domain.text import storable
from domain.time import MINUTE
from domain.world.model import (
    PRESENT,
    Checkpoint,
    Discovery,
    Earnings,
    Explored,
    LastEmotion,
    Modifier,
    World,
)
from storage import inbox
from storage import world as stored_world

T = TypeVar("T")

MAX_EXTRA = 8_000
MAX_POINTS = 10**7


def storable_extra(extra: dict[str, Any]) -> dict[str, Any]:
    text = storable(json.dumps(extra, ensure_ascii=False))
    if len(text) > MAX_EXTRA:
        raise ValueError(f"must hold at most {MAX_EXTRA:,} characters")
    return dict(json.loads(text, parse_constant=str))  # NaN is not JSON, so it is kept as text


_Count = Annotated[int, Field(ge=0, le=MAX_POINTS)]
_Label = Annotated[Text, Field(max_length=200)]


class _Earned(Lenient):
    hours: _Count = Field(default=0, alias="focused_hours")
    rests: _Count = Field(default=0, alias="breaks")
    talks: _Count = Field(default=0, alias="days_talked")


class EarningsRecord(Record[Earnings], _Earned):
    kind_name, tables = "world_earnings", ("world_earnings",)

    talked_on: Annotated[str, Via(date, str, lambda on: on or None)] = Field(default="", alias="last_talked")

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        if (paid := stored_world.get_earnings(*scope.owner)) != Earnings():
            yield cls.dump(paid)

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        today = natural_date(ctx.member, ctx.now).isoformat()
        growth.raise_to(ctx, records[0].build(talked_on=min(records[0].talked_on, today)))


class CheckpointRecord(Record[Checkpoint], _Earned):
    kind_name, tables = "checkpoints", ("checkpoints",)

    at: Instant
    name: Text = Field(default="", max_length=40)
    mood: Annotated[Mood, nested(MoodRecord)]

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        for at in stored_world.checkpoint_names(*scope.owner):
            if saved := stored_world.get_checkpoint(*scope.owner, at):
                yield cls.dump(saved, **vars(saved.earnings))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        held, cap = stored_world.checkpoint_names(ctx.db, ctx.user_id), ctx.installation.caps.checkpoints
        for record in records:
            if record.at in held:
                continue
            named = sum(map(bool, held.values()))
            if (named < cap and len(held) <= cap) if record.name else (len(held) < cap or len(held) == named):
                paid = Earnings(record.hours, record.rests, record.talks)
                stored_world.add_checkpoint(ctx.db, ctx.user_id, record.build(earnings=paid))
                held[record.at] = record.name
            elif record.name:
                _tell_full(ctx, "checkpoints", cap)


class _Part(Record[T], Generic[T]):
    """Something that the present world and each checkpoint's world have."""

    checkpoint: InstantOrZero = PRESENT
    extra: Annotated[dict[str, Any], AfterValidator(storable_extra)] = Field(default_factory=dict)

    @classmethod
    def in_world(cls, scope: Scope, checkpoint: int) -> Iterable[T]:
        raise NotImplementedError

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, arrived: list[T]) -> None:
        raise NotImplementedError

    @classmethod
    def export(cls, scope: Scope) -> Rows:
        for at in (PRESENT, *stored_world.checkpoint_names(*scope.owner)):
            yield from (cls.dump(item, checkpoint=at) for item in cls.in_world(scope, at))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        by_world = defaultdict(list)
        for record in records:
            by_world[record.checkpoint].append(record.build())
        held = {
            PRESENT,
            *stored_world.checkpoint_names(ctx.db, ctx.user_id),
        }  # a checkpoint may have found no room
        for at, arrived in by_world.items():
            if at in held:
                cls.add_to_world(ctx, at, arrived)


class ZoneRecord(_Part[Explored]):
    kind_name, tables = "explored_zones", ("explored_zones",)

    zone: _Label = Field(min_length=1)
    visits: _Count = 0

    @classmethod
    def in_world(cls, scope: Scope, checkpoint: int) -> Iterable[Explored]:
        return stored_world.explored(*scope.owner, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, arrived: list[Explored]) -> None:
        cap, spelling = ctx.installation.caps.explored_zones, _spellings(ctx, checkpoint)
        held = {each.zone: each for each in stored_world.explored(ctx.db, ctx.user_id, checkpoint)}
        for new in arrived:
            name = spelling.setdefault(new.zone.casefold(), new.zone)
            if name not in held and len(held) >= cap:
                _tell_full(ctx, "explored zones", cap)
            elif name not in held or new.visits > held[name].visits:
                held[name] = replace(held.get(name, new), zone=name, visits=new.visits)
                stored_world.save_explored(ctx.db, ctx.user_id, held[name], checkpoint)


class _Emotion(Fields[LastEmotion]):
    name: _Label = Field(min_length=1)
    intensity: float = 0
    dominance: float = 0


class WorldRecord(_Part[World]):
    kind_name, tables = "worlds", ("worlds",)

    brought_intellect: _Count = 0
    brought_senses: _Count = 0
    last_zone: _Label = ""
    last_emotion: Annotated[LastEmotion, nested(_Emotion)] | None = None

    @classmethod
    def in_world(cls, scope: Scope, checkpoint: int) -> Iterable[World]:
        if (world := stored_world.get(*scope.owner, checkpoint)) != World():
            yield world

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, arrived: list[World]) -> None:
        own, new = stored_world.get(ctx.db, ctx.user_id, checkpoint), arrived[0]
        joined = World(
            max(own.brought_intellect, new.brought_intellect),
            max(own.brought_senses, new.brought_senses),
            own.last_zone or _spellings(ctx, checkpoint).get(new.last_zone.casefold(), ""),
            own.last_emotion or new.last_emotion,
            own.extra or new.extra,
        )
        if joined != own:
            stored_world.save(ctx.db, ctx.user_id, joined, checkpoint)


class ModifierRecord(_Part[Modifier]):
    kind_name, tables = "zone_modifiers", ("zone_modifiers",)

    zone: _Label = Field(min_length=1)
    type: _Label = Field(min_length=1)
    effect: _Label = ""
    expires_at: Instant = Field(alias="expires")

    @classmethod
    def in_world(cls, scope: Scope, checkpoint: int) -> Iterable[Modifier]:
        return stored_world.modifiers(*scope.owner, 0, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, arrived: list[Modifier]) -> None:
        cap, spelling = ctx.installation.caps.modifiers, _spellings(ctx, checkpoint)
        then = checkpoint or ctx.now
        lying = stored_world.modifiers(ctx.db, ctx.user_id, then, checkpoint)
        held = {(old.zone, old.type, old.effect) for old in lying}
        for new in arrived:
            zone = spelling.get(new.zone.casefold())
            if new.expires_at <= then or zone is None or (zone, new.type, new.effect) in held:
                continue
            if len(held) < cap:
                stored_world.save_modifier(ctx.db, ctx.user_id, replace(new, zone=zone), checkpoint)
                held.add((zone, new.type, new.effect))
            else:
                _tell_full(ctx, "modifiers", cap)


class DiscoveryRecord(_Part[Discovery]):
    kind_name, tables = "discoveries", ("discoveries",)

    category: Text = Field(min_length=1, max_length=60)
    name: Text = Field(min_length=1, max_length=500)
    text: Text = Field(default="", max_length=4_000)
    zone: _Label = ""
    found_at: Instant = Field(alias="found")
    withdrawn_at: InstantOrZero = Field(default=0, alias="withdrawn")

    @classmethod
    def in_world(cls, scope: Scope, checkpoint: int) -> Iterable[Discovery]:
        return stored_world.stream_discoveries(*scope.owner, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, arrived: list[Discovery]) -> None:
        cap, held = (
            ctx.installation.caps.discoveries,
            stored_world.discovery_names(ctx.db, ctx.user_id, checkpoint),
        )
        for new in arrived:
            if (new.category, new.name) in held:
                continue
            if len(held) < cap:
                stored_world.save_discovery(ctx.db, ctx.user_id, new, checkpoint)
                held.add((new.category, new.name))
            else:
                _tell_full(ctx, "discoveries", cap)


def _spellings(ctx: Context, checkpoint: int) -> dict[str, str]:
    explored = [each.zone for each in stored_world.explored(ctx.db, ctx.user_id, checkpoint)]
    return {name.casefold(): name for name in (*explored, *(zone.name for zone in built_in_atlas().zones))}


def _tell_full(ctx: Context, collection: str, cap: int) -> None:
    """Once for an import, however many steps it has."""
    key = f"full:{ctx.user_id}:{collection}:{ctx.now // (10 * MINUTE)}"
    if not inbox.find(ctx.db, key):
        inbox.record(ctx.db, key, ctx.user_id, inbox.Handled(), ctx.now + 10 * MINUTE)
        speak(ctx, Speech.ASKED_FOR, messages.import_cut_short(collection, cap), ctx.now)
