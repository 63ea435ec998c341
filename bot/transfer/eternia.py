"""Imports Eternia's JSON export: its memories become memories, and its world is merged into the member's."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from bot.core.documents import LenientModel, Number, Text, parse_json, validate
from bot.core.records import CheckContext, ImportStep, ImportTally, Record, iso
from bot.focus.span_formats import ReadContext
from bot.memory.records import MemoryRecord
from bot.text.times import YEAR_2000, Timestamp
from bot.world import records as world
from domain.memory.notes import FIRST_CLARITY, MAX_CLARITY, MAX_TEXT, Quality
from domain.refusal import Refusal
from domain.text import storable
from domain.time import DAY, SECOND
from domain.world.model import INSIGHT, STARTING_POINTS

NAME = "Eternia"
SCHEMA = 1
MODIFIER_LIFETIME = 30 * DAY  # they have no end there, and would fill the cap here for good
_DATABASE_KEYS = ("id", "version", "timestamp")


def _unpacked(value: object) -> object:
    """Parses a value that is JSON inside a string, and returns any other as it is."""
    if not isinstance(value, str):
        return value
    text = storable(value).strip()
    if text in ("", "null"):
        return {}
    try:
        return parse_json(text.encode()) if text[0] in "[{" else value
    except Refusal:
        return value


def _as_list(value: object) -> object:
    value = _unpacked(value)
    items = value if isinstance(value, list) else [value]
    return [item for item in items if _unpacked(item) not in (None, {})]


_AsList = BeforeValidator(_as_list)
_AsDict = BeforeValidator(lambda value: _unpacked(value) or {})


class _OpenObject(LenientModel):
    """An object whose unknown keys are kept. Plain text stands for its first field."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, value: object) -> object:
        value = _unpacked(value)
        if isinstance(value, str):
            return {next(iter(cls.model_fields)): value}
        if not isinstance(value, dict):
            return value
        known = {key: plain for key in value if (plain := key.strip().lower()) in cls.model_fields}
        return {known.get(key, storable(key)): item for key, item in value.items() if item is not None}

    @property
    def others(self) -> dict[str, Any]:
        return self.model_extra or {}


class _EterniaMemory(_OpenObject):
    description: Text = ""
    emotional_quality: Text = ""
    clarity: Number = FIRST_CLARITY


class _Discovery(_OpenObject):
    name: Text
    category: Text = ""
    description: Text = ""


class _Zone(_OpenObject):
    name: Text


class _Modifier(_OpenObject):
    type: Text = ""
    effect: Any = ""


class _EterniaEmotion(_OpenObject):
    name: Text = ""
    intensity: Number | None = None


class _Evolution(_OpenObject):
    intellect: Number = Field(default=STARTING_POINTS, le=world.MAX_POINTS)
    senses: Number = Field(default=STARTING_POINTS, le=world.MAX_POINTS)


class _EterniaState(_OpenObject):
    memories: Annotated[list[_EterniaMemory], _AsList] = Field(default_factory=list)
    discoveries: Annotated[list[_Discovery], _AsList] = Field(default_factory=list)
    explored_zones: Annotated[list[_Zone], _AsList] = Field(default_factory=list)
    modifiers: Annotated[dict[Text, Annotated[list[_Modifier], _AsList]], _AsDict] = Field(default={})
    checkpoints: Annotated[list[Any], _AsList] = Field(default_factory=list)
    # Each of these pairs says the same, and the first of them is the newer.
    emotion: _EterniaEmotion | None = None
    last_emotion: _EterniaEmotion | None = None
    evolution: _Evolution | None = None
    evolution_stats: _Evolution | None = None
    last_intensity: Number = 0
    last_dominance: Number = 0
    last_zone: Text = ""


class _EterniaExport(LenientModel):
    schema_version: int = SCHEMA
    export_timestamp: Timestamp | None = None
    state: Annotated[dict[str, Any], BeforeValidator(_unpacked)]


def recognises(keys: Set[str]) -> bool:
    return "state" in keys and bool(keys & {"export_timestamp", "schema_version"})


def read(
    documents: Sequence[tuple[str, object]], reader: ReadContext, tally: ImportTally
) -> Iterator[ImportStep]:
    for name, document in documents:
        for each in document if isinstance(document, list) else [document]:
            export = validate(_EterniaExport, each, f"{name}: export", reader.zone)
            if export.schema_version > SCHEMA:
                raise Refusal(
                    f"{name} has Eternia's schema {export.schema_version}, and I read only {SCHEMA}."
                )
            at = _exported_at(export.export_timestamp or 0, reader.now)
            state = validate(_EterniaState, export.state, f"{name}: state")
            yield from _read_state(
                state, f"{name}: state", iso(at), iso(reader.now + MODIFIER_LIFETIME), tally
            )


def _exported_at(stamp: float, now: int) -> int:
    """Reads a stamp in seconds or in milliseconds. At most one of the two gives a plausible time."""
    return next((round(at) for at in (stamp * SECOND, stamp) if YEAR_2000 <= at <= now), now)


def _read_state(
    state: _EterniaState, where: str, at: str, expires: str, tally: ImportTally
) -> Iterator[ImportStep]:
    def steps(model: type[Record[Any]], part: str, rows: Iterable[dict[str, Any]]) -> Iterator[ImportStep]:
        records = (validate(model, row, f"{where}.{part}[{n}]") for n, row in enumerate(rows))
        return model.steps(records, CheckContext(0, tally, {}))

    fitting = [memory for memory in state.memories if 0 < len(memory.description) <= MAX_TEXT]
    unfit = len(state.memories) - len(fitting)
    tally.left_out[f"memories that are empty or over {MAX_TEXT:,} characters"] += unfit
    tally.left_out["checkpoints, which are paths to files that I never open"] += len(state.checkpoints)
    modifiers = (
        _modifier(zone, each, expires) for zone, listed in state.modifiers.items() for each in listed
    )
    yield from steps(MemoryRecord, "memories", (_memory(memory, at, where) for memory in fitting))
    yield from steps(world.ZoneRecord, "explored_zones", _zones(state))
    yield from steps(world.WorldRecord, "world", [_world(state)])
    yield from steps(world.ModifierRecord, "modifiers", modifiers)
    yield from steps(
        world.DiscoveryRecord, "discoveries", (_discovery(found, at) for found in state.discoveries)
    )


def _memory(memory: _EterniaMemory, at: str, where: str) -> dict[str, Any]:
    quality = memory.emotional_quality.lower()
    known = quality in tuple(Quality)
    unknown_quality = {"emotional_quality": quality} if quality and not known else {}
    try:
        extra = world.storable_extra(memory.others | unknown_quality)
    except ValueError as error:
        raise Refusal(f"{where}.memories: the extra keys of a memory {error}.") from None
    return {
        "at": at,
        "undated": True,
        "text": memory.description,
        "quality": quality if known else Quality.NEUTRAL,
        "clarity": min(max(memory.clarity, 0), MAX_CLARITY),
        "extra": extra,
    }


def _zones(state: _EterniaState) -> Iterable[dict[str, Any]]:
    """The explored zones, and those that only a modifier or the last zone names."""
    zones: dict[str, dict[str, Any]] = {}
    only_named = [_Zone(name=name) for name in (state.last_zone, *state.modifiers) if name]
    for zone in (*state.explored_zones, *only_named):
        zones.setdefault(zone.name.casefold(), {"zone": zone.name, "extra": zone.others})
    return zones.values()


def _world(state: _EterniaState) -> dict[str, Any]:
    evolution = state.evolution or state.evolution_stats or _Evolution()
    emotion = next(
        (each for each in (state.emotion, state.last_emotion) if each and each.name), _EterniaEmotion()
    )
    intensity = state.last_intensity if emotion.intensity is None else emotion.intensity
    extra = {k: v for k, v in state.others.items() if k not in _DATABASE_KEYS and not k.startswith("max_")}
    for name, part in (("emotion", emotion), ("evolution", evolution)):
        if part.others:
            extra[name] = part.others
    felt = {"name": emotion.name, "intensity": intensity, "dominance": state.last_dominance}
    return {
        "brought_intellect": max(0, round(evolution.intellect) - STARTING_POINTS),
        "brought_senses": max(0, round(evolution.senses) - STARTING_POINTS),
        "last_zone": state.last_zone,
        "last_emotion": felt if emotion.name else None,
        "extra": extra,
    }


def _modifier(zone: str, modifier: _Modifier, expires: str) -> dict[str, Any]:
    in_words = isinstance(modifier.effect, str)
    return {
        "zone": zone,
        "type": modifier.type or str(modifier.others.get("name") or "Modifier"),
        "effect": modifier.effect if in_words else "",
        "expires": expires,
        "extra": modifier.others | ({} if in_words else {"effect": modifier.effect}),
    }


def _discovery(found: _Discovery, at: str) -> dict[str, Any]:
    category = found.category.lower() or "other"
    if category == INSIGHT:  # ours are findings with evidence, and are withdrawn without it
        category = "imported insight"
    return {
        "category": category,
        "name": found.name,
        "text": found.description,
        "found": at,
        "extra": found.others,
    }
