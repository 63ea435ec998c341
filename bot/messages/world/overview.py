"""The world at a glance, with the description of its map."""

import hashlib
from typing import Any

from bot.messages import words
from bot.messages.model import Button, Control, Field, Menu, Message, Picture
from bot.messages.world import limits
from domain.caps import Caps
from domain.members import Member
from domain.text import shortened
from domain.world.atlas import Effect, Zone
from domain.world.earning import REACH, Standing
from domain.world.exploring import Survey, effect_of
from domain.world.model import Modifier

MODIFIERS_SHOWN = 4
ISLETS_SHOWN = 3
_EFFECTS = {
    Effect.MORE: "one more find",
    Effect.DOUBLE: "twice the finds",
    Effect.SECRET: "uncovers its secret",
    Effect.DRIFT: "blows in a find from further on",
}


def handle_of(name: str) -> str:
    """Fits in a custom id, whatever the name holds."""
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def named(text: str, most: int = 40) -> str:
    return words.plain(shortened(text, most))


def discoveries(count: int) -> str:
    return "1 discovery" if count == 1 else f"{count:,} discoveries"


def how_to_earn(standing: Standing, member: Member) -> str:
    if member.just_talk:
        return "Each day on which we talk earns one, and 1 intellect."
    return (
        f"{words.duration(standing.to_next_hour).capitalize()} more of focus earns one, and 1 intellect. "
        "So does each day on which we talk."
    )


def where_next(survey: Survey, owner_id: int) -> tuple[tuple[Control, ...], ...]:
    options = tuple(
        (f"{shortened(zone.name, 70)} · {len(survey.left_in(zone))} to find", handle_of(zone.name))
        for zone in survey.promising[:25]
    )
    menu = Menu("Explore…", f"world.choose:{owner_id}:{survey.standing.spent}", options)
    return ((menu,),) if options and survey.standing.explorations else ()


def overview(survey: Survey, found: int, member: Member, now: int, caps: Caps) -> Message:
    standing, world = survey.standing, survey.world
    lines = [
        f"Intellect **{standing.intellect:,}** · senses **{standing.senses:,}** "
        f"({words.counted(standing.finds, 'find')} at a time) · {discoveries(found)}",
        f"You have **{words.counted(standing.explorations, 'exploration')}**. "
        f"{how_to_earn(standing, member)}",
    ]
    if not survey.explored:
        lines.insert(0, "An island that grows as you do. `/world explore` takes you ashore.\n")
    if rising := survey.next_to_rise:
        lines.append(f"**{rising.name}** rises from the sea at {rising.complexity - REACH} intellect.")
    if found >= caps.discoveries:
        lines.append(limits.full("discoveries", caps.discoveries))
    fields = [Field("Last zone", named(world.last_zone), inline=True)] if world.last_zone else []
    if felt := world.last_emotion:
        strength = f"intensity {felt.intensity:g}, dominance {felt.dominance:g}"
        fields.append(Field("Last emotion", f"{named(felt.name.capitalize())} ({strength})", inline=True))
    if lying := _modifiers(survey, member.zone, now, caps):
        fields.append(Field("Modifiers", "\n".join(lying)))
    return Message(
        title="Your world",
        body="\n".join(lines),
        fields=tuple(fields),
        picture=_map(survey, found),
        rows=(*where_next(survey, member.id), (Button("Discoveries", "world.discoveries"),)),
    )


def _modifiers(survey: Survey, zone: str, now: int, caps: Caps) -> list[str]:
    def line(modifier: Modifier) -> str:
        ends = modifier.expires_at
        lasts = f"until {words.moment(ends, zone, now)}" if ends > now else "while my mood lasts"
        return (
            f"**{named(modifier.type, 30)}** on {named(modifier.zone, 30)}: "
            f"{_EFFECTS[effect_of(modifier)]}, {lasts}"
        )

    useful = [modifier for place in survey.promising for modifier in survey.modifiers_on(place)]
    lines = [line(modifier) for modifier in useful[:MODIFIERS_SHOWN]]
    if len(useful) > MODIFIERS_SHOWN:
        lines.append(f"…and {len(useful) - MODIFIERS_SHOWN} more")
    if len(survey.modifiers) >= caps.modifiers:
        lines.append(limits.full("modifiers", caps.modifiers))
    return lines


def _map(survey: Survey, found: int) -> Picture:
    standing = survey.standing
    islets = sorted(survey.islets, key=lambda islet: islet.name != survey.world.last_zone)
    zones = [_place(survey, zone) for zone in survey.atlas.zones]
    description = {
        "kind": "world",
        "version": 1,
        "title": survey.atlas.name,
        "intellect": standing.intellect,
        "senses": standing.senses,
        "explorations": standing.explorations,
        "discoveries": found,
        "zones": zones,
        "islets": [_place(survey, islet) for islet in islets[:ISLETS_SHOWN]],
        "more_islets": max(0, len(islets) - ISLETS_SHOWN),
    }
    risen = [f"{zone['name']} ({zone['found']} of {zone['total']} found)" for zone in zones if zone["risen"]]
    return Picture(
        description,
        f"Map of an island. {len(risen)} of its {len(zones)} zones have risen: {', '.join(risen)}.",
    )


def _place(survey: Survey, zone: Zone) -> dict[str, Any]:
    found, total = survey.progress(zone)
    return {
        "name": zone.name,
        "landmark": zone.landmark,
        "needs": zone.complexity - REACH,
        "risen": survey.standing.reaches(zone.complexity),
        "found": found,
        "total": total,
        "here": zone.name == survey.world.last_zone,
        "modified": found < total and bool(survey.modifiers_on(zone)),
    }
