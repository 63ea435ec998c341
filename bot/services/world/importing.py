"""Adds an imported world to the member's own. What is here stays, so a repeat changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from bot.formats.export import world_records as records
from bot.formats.world.atlas import built_in_atlas
from bot.messages.world import limits
from bot.services.call import Call
from bot.services.speaking import speak
from bot.services.world import growth
from domain.focus.days import natural_date
from domain.speaking import Speech
from domain.time import MINUTE
from domain.world.model import PRESENT, World
from storage import inbox
from storage.world import checkpoints, discoveries, worlds

R = TypeVar("R", bound=records.PartRecord)
Batch = list[dict[str, Any]]


def add_earnings(call: Call, batch: Batch) -> None:
    paid = records.EarningsRecord.model_validate(batch[0]).as_earnings()
    today = natural_date(call.member, call.now).isoformat()
    growth.raise_to(call, replace(paid, talked_on=min(paid.talked_on, today)))


def add_checkpoints(call: Call, batch: Batch) -> None:
    held, cap = checkpoints.names(call.db, call.user_id), call.installation.caps.checkpoints
    for saved in (records.CheckpointRecord.model_validate(record).as_checkpoint() for record in batch):
        if saved.at in held:
            continue
        named = sum(map(bool, held.values()))
        if (named < cap and len(held) <= cap) if saved.name else (len(held) < cap or len(held) == named):
            checkpoints.add(call.db, call.user_id, saved)
            held[saved.at] = saved.name
        elif saved.name:
            _tell_full(call, "checkpoints", cap)


def add_zones(call: Call, batch: Batch) -> None:
    cap = call.installation.caps.explored_zones
    for at, arrived in _by_world(call, records.ZoneRecord, batch):
        spelling = _spellings(call, at)
        held = {each.zone: each for each in worlds.explored(call.db, call.user_id, at)}
        for new in (record.as_explored() for record in arrived):
            name = spelling.setdefault(new.zone.casefold(), new.zone)
            if name not in held and len(held) >= cap:
                _tell_full(call, "explored zones", cap)
            elif name not in held or new.visits > held[name].visits:
                held[name] = replace(held.get(name, new), zone=name, visits=new.visits)
                worlds.save_explored(call.db, call.user_id, held[name], at)


def add_worlds(call: Call, batch: Batch) -> None:
    for at, arrived in _by_world(call, records.WorldRecord, batch):
        own, new = worlds.get(call.db, call.user_id, at), arrived[0].as_world()
        joined = World(
            max(own.brought_intellect, new.brought_intellect),
            max(own.brought_senses, new.brought_senses),
            own.last_zone or _spellings(call, at).get(new.last_zone.casefold(), ""),
            own.last_emotion or new.last_emotion,
            own.extra or new.extra,
        )
        if joined != own:
            worlds.save(call.db, call.user_id, joined, at)


def add_modifiers(call: Call, batch: Batch) -> None:
    cap = call.installation.caps.modifiers
    for at, arrived in _by_world(call, records.ModifierRecord, batch):
        spelling, then = _spellings(call, at), at or call.now
        held = {(old.zone, old.type, old.effect) for old in worlds.modifiers(call.db, call.user_id, then, at)}
        for new in (record.as_modifier() for record in arrived if record.expires > then):
            zone = spelling.get(new.zone.casefold())
            if zone is None or (zone, new.type, new.effect) in held:
                continue
            if len(held) < cap:
                worlds.save_modifier(call.db, call.user_id, replace(new, zone=zone), at)
                held.add((zone, new.type, new.effect))
            else:
                _tell_full(call, "modifiers", cap)


def add_discoveries(call: Call, batch: Batch) -> None:
    cap = call.installation.caps.discoveries
    for at, arrived in _by_world(call, records.DiscoveryRecord, batch):
        held = discoveries.names(call.db, call.user_id, at)
        for new in (record.as_discovery() for record in arrived):
            if (new.category, new.name) in held:
                continue
            if len(held) < cap:
                discoveries.save(call.db, call.user_id, new, at)
                held.add((new.category, new.name))
            else:
                _tell_full(call, "discoveries", cap)


def _by_world(call: Call, model: type[R], batch: Batch) -> Iterator[tuple[int, list[R]]]:
    """Without the records of a checkpoint that found no room."""
    grouped = defaultdict(list)
    for record in map(model.model_validate, batch):
        grouped[record.checkpoint or PRESENT].append(record)
    held = {PRESENT, *checkpoints.names(call.db, call.user_id)}
    return ((at, arrived) for at, arrived in grouped.items() if at in held)


def _spellings(call: Call, checkpoint: int) -> dict[str, str]:
    explored = [each.zone for each in worlds.explored(call.db, call.user_id, checkpoint)]
    return {name.casefold(): name for name in (*explored, *(zone.name for zone in built_in_atlas().zones))}


def _tell_full(call: Call, collection: str, cap: int) -> None:
    """Once for an import, however many steps it has."""
    key = f"full:{call.user_id}:{collection}:{call.now // (10 * MINUTE)}"
    if not inbox.find(call.db, key):
        inbox.record(call.db, key, call.user_id, inbox.Handled(), call.now + 10 * MINUTE)
        speak(call, Speech.ASKED_FOR, limits.import_cut_short(collection, cap), call.now)


STEPS: dict[str, Callable[[Call, Any], None]] = {
    records.EarningsRecord.kind_name: add_earnings,
    records.CheckpointRecord.kind_name: add_checkpoints,
    records.ZoneRecord.kind_name: add_zones,
    records.WorldRecord.kind_name: add_worlds,
    records.ModifierRecord.kind_name: add_modifiers,
    records.DiscoveryRecord.kind_name: add_discoveries,
}
