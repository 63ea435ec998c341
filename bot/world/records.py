"""How a member's world is exported and imported. The records of a checkpoint's world carry its time."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, Field

from bot.core.context import Context
from bot.core.documents import LenientModel, Text
from bot.core.messages import Message
from bot.core.records import ExportScope, Fields, Instant, InstantOrZero, Record, Rows, Via, nested
from bot.members.membership import notify
from bot.mood.records import MoodRecord
from bot.world import growth, messages
from domain.focus.days import natural_date
from domain.members import NotificationKind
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
from storage import inbox, world

T = TypeVar("T")

MAX_EXTRA = 8_000
MAX_POINTS = 10**7
_Count = Annotated[int, Field(ge=0, le=MAX_POINTS)]
_Label = Annotated[Text, Field(max_length=200)]


def storable_extra(extra: dict[str, Any]) -> dict[str, Any]:
    """Cleans another program's fields so that both databases can store them as JSON."""
    text = storable(json.dumps(extra, ensure_ascii=False))
    if len(text) > MAX_EXTRA:
        raise ValueError(f"must hold at most {MAX_EXTRA:,} characters")
    return dict(json.loads(text, parse_constant=str))  # NaN is not JSON, so it is kept as text


class _EarnedFields(LenientModel):
    hours: _Count = Field(default=0, alias="focused_hours")
    rests: _Count = Field(default=0, alias="breaks")
    talks: _Count = Field(default=0, alias="days_talked")


class EarningsRecord(Record[Earnings], _EarnedFields):
    kind_name, tables = "world_earnings", ("world_earnings",)

    talked_on: Annotated[str, Via(date, str, lambda on: on or None)] = Field(default="", alias="last_talked")

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        if (paid := world.get_earnings(*scope.owner)) != Earnings():
            yield cls.dump(paid)

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        today = natural_date(ctx.member, ctx.now).isoformat()
        growth.raise_earnings(ctx, records[0].build(talked_on=min(records[0].talked_on, today)))


class CheckpointRecord(Record[Checkpoint], _EarnedFields):
    kind_name, tables = "checkpoints", ("checkpoints",)

    at: Instant
    name: Text = Field(default="", max_length=40)
    mood: Annotated[Mood, nested(MoodRecord)]

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for at in world.checkpoint_names(*scope.owner):
            if saved := world.get_checkpoint(*scope.owner, at):
                yield cls.dump(saved, **vars(saved.earnings))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        held, cap = world.checkpoint_names(ctx.db, ctx.user_id), ctx.installation.caps.checkpoints
        for record in records:
            if record.at in held:
                continue
            named = sum(map(bool, held.values()))
            # As in a restore, one unnamed checkpoint may exceed the cap.
            if (named < cap and len(held) <= cap) if record.name else (len(held) < cap or len(held) == named):
                paid = Earnings(record.hours, record.rests, record.talks)
                world.add_checkpoint(ctx.db, ctx.user_id, record.build(earnings=paid))
                held[record.at] = record.name
            elif record.name:
                _report_limit(ctx, "checkpoints", cap)


class _WorldPart(Record[T], Generic[T]):
    """Something that the present world and each checkpoint's world have."""

    checkpoint: InstantOrZero = PRESENT
    extra: Annotated[dict[str, Any], AfterValidator(storable_extra)] = Field(default_factory=dict)

    @classmethod
    def in_world(cls, scope: ExportScope, checkpoint: int) -> Iterable[T]:
        raise NotImplementedError

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, imported: list[T]) -> None:
        raise NotImplementedError

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        for at in (PRESENT, *world.checkpoint_names(*scope.owner)):
            yield from (cls.dump(item, checkpoint=at) for item in cls.in_world(scope, at))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        by_world = defaultdict(list)
        for record in records:
            by_world[record.checkpoint].append(record.build())
        held = {PRESENT, *world.checkpoint_names(ctx.db, ctx.user_id)}
        for at, imported in by_world.items():
            if at in held:  # a checkpoint may have been left out at the cap
                cls.add_to_world(ctx, at, imported)


class ZoneRecord(_WorldPart[Explored]):
    kind_name, tables = "explored_zones", ("explored_zones",)

    zone: _Label = Field(min_length=1)
    visits: _Count = 0

    @classmethod
    def in_world(cls, scope: ExportScope, checkpoint: int) -> Iterable[Explored]:
        return world.explored(*scope.owner, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, imported: list[Explored]) -> None:
        cap, spelling = ctx.installation.caps.explored_zones, _spellings(ctx, checkpoint)
        held = {each.zone: each for each in world.explored(ctx.db, ctx.user_id, checkpoint)}
        for new in imported:
            name = spelling.setdefault(new.zone.casefold(), new.zone)
            if name not in held and len(held) >= cap:
                _report_limit(ctx, "explored zones", cap)
            elif name not in held or new.visits > held[name].visits:
                held[name] = replace(held.get(name, new), zone=name, visits=new.visits)
                world.save_explored(ctx.db, ctx.user_id, held[name], checkpoint)


class _EmotionFields(Fields[LastEmotion]):
    name: _Label = Field(min_length=1)
    intensity: float = 0
    dominance: float = 0


class WorldRecord(_WorldPart[World]):
    kind_name, tables = "worlds", ("worlds",)

    brought_intellect: _Count = 0
    brought_senses: _Count = 0
    last_zone: _Label = ""
    last_emotion: Annotated[LastEmotion, nested(_EmotionFields)] | None = None

    @classmethod
    def in_world(cls, scope: ExportScope, checkpoint: int) -> Iterable[World]:
        if (state := world.get(*scope.owner, checkpoint)) != World():
            yield state

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, imported: list[World]) -> None:
        own, new = world.get(ctx.db, ctx.user_id, checkpoint), imported[0]
        merged = World(
            max(own.brought_intellect, new.brought_intellect),
            max(own.brought_senses, new.brought_senses),
            own.last_zone or _spellings(ctx, checkpoint).get(new.last_zone.casefold(), ""),
            own.last_emotion or new.last_emotion,
            own.extra or new.extra,
        )
        if merged != own:
            world.save(ctx.db, ctx.user_id, merged, checkpoint)


class ModifierRecord(_WorldPart[Modifier]):
    kind_name, tables = "zone_modifiers", ("zone_modifiers",)

    zone: _Label = Field(min_length=1)
    type: _Label = Field(min_length=1)
    effect: _Label = ""
    expires_at: Instant = Field(alias="expires")

    @classmethod
    def in_world(cls, scope: ExportScope, checkpoint: int) -> Iterable[Modifier]:
        return world.modifiers(*scope.owner, 0, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, imported: list[Modifier]) -> None:
        cap, spelling = ctx.installation.caps.modifiers, _spellings(ctx, checkpoint)
        then = checkpoint or ctx.now
        active = world.modifiers(ctx.db, ctx.user_id, then, checkpoint)
        held = {(old.zone, old.type, old.effect) for old in active}
        for new in imported:
            zone = spelling.get(new.zone.casefold())
            if new.expires_at <= then or zone is None or (zone, new.type, new.effect) in held:
                continue
            if len(held) < cap:
                world.save_modifier(ctx.db, ctx.user_id, replace(new, zone=zone), checkpoint)
                held.add((zone, new.type, new.effect))
            else:
                _report_limit(ctx, "modifiers", cap)


class DiscoveryRecord(_WorldPart[Discovery]):
    kind_name, tables = "discoveries", ("discoveries",)

    category: Text = Field(min_length=1, max_length=60)
    name: Text = Field(min_length=1, max_length=500)
    text: Text = Field(default="", max_length=4_000)
    zone: _Label = ""
    found_at: Instant = Field(alias="found")
    withdrawn_at: InstantOrZero = Field(default=0, alias="withdrawn")

    @classmethod
    def in_world(cls, scope: ExportScope, checkpoint: int) -> Iterable[Discovery]:
        return world.stream_discoveries(*scope.owner, checkpoint)

    @classmethod
    def add_to_world(cls, ctx: Context, checkpoint: int, imported: list[Discovery]) -> None:
        cap, held = ctx.installation.caps.discoveries, world.discovery_names(ctx.db, ctx.user_id, checkpoint)
        for new in imported:
            if (new.category, new.name) in held:
                continue
            if len(held) < cap:
                world.save_discovery(ctx.db, ctx.user_id, new, checkpoint)
                held.add((new.category, new.name))
            else:
                _report_limit(ctx, "discoveries", cap)


def _spellings(ctx: Context, checkpoint: int) -> dict[str, str]:
    """Maps each known zone's casefolded name to its spelling."""
    explored = [each.zone for each in world.explored(ctx.db, ctx.user_id, checkpoint)]
    built_in = [zone.name for zone in growth.built_in_atlas().zones]
    return {name.casefold(): name for name in (*explored, *built_in)}


def _report_limit(ctx: Context, collection: str, cap: int) -> None:
    """Tells the member that a cap cut an import short, once however many transactions it takes."""
    key = f"full:{ctx.user_id}:{collection}:{ctx.now // (10 * MINUTE)}"
    if not inbox.find(ctx.db, key):
        inbox.record(ctx.db, key, ctx.user_id, inbox.Handled(), ctx.now + 10 * MINUTE)
        text = f"Some {collection} in your import were left out. {messages.at_limit(collection, cap)} "
        text += "Importing the same file again then adds the rest."
        notify(ctx, NotificationKind.ASKED_FOR, Message(text), ctx.now)
