"""The wording of a world, its discoveries, insights and checkpoints."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from bot.core import words
from bot.core.messages import GREEN, Button, Control, Field, Menu, Message, Picture, Style
from bot.mood.messages import feeling
from bot.text import times
from domain.members import Caps, Member
from domain.text import shortened
from domain.time import MINUTE, local
from domain.world.insights import KINDS, WEEKDAYS, InsightEvidence
from domain.world.model import (
    REACH,
    Checkpoint,
    Discovery,
    Earnings,
    Effect,
    Lore,
    Modifier,
    Standing,
    Survey,
    Zone,
    effect_of,
)

MODIFIERS_SHOWN = 4
ISLETS_SHOWN = 3


ALL = "all"

NO_INSIGHTS = (
    "No insight yet: that takes a pattern which holds day after day, usually for two or three weeks."
)


UNNAMED = "before restore"
NO_CHECKPOINTS = "There is no checkpoint yet. `/checkpoint save` keeps my mood and your world as they are."


# -- The world at a glance, with the description of its map.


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
        lines.append(full("discoveries", caps.discoveries))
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
        lines.append(full("modifiers", caps.modifiers))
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


# -- What an exploration found, and the list of all that has been.


NO_INSIGHT = Message(f"{NO_INSIGHTS} I look again after each day.")


def explored(
    zone: Zone,
    taken: Sequence[Lore],
    added: Sequence[Lore],
    surveys: tuple[Survey, Survey],
    full: str,
    owner_id: int,
) -> Message:
    before, after = surveys
    lines = [f"*{zone.arrival}*"] if not before.progress(zone)[0] else []
    if extra := sum(lore in added for lore in taken):
        types = " and ".join(named(modifier.type) for modifier in before.modifiers_on(zone)[:2])
        lines.append(f"**{types}** gave you {words.counted(extra, 'more find')}.")
    found, total = after.progress(zone)
    left = after.standing.explorations
    action = f"world.explore:{owner_id}:{after.standing.spent}:{handle_of(zone.name)}"
    further = (Button("Go further", action, Style.PRIMARY),) if left and found < total and not full else ()
    return Message(
        title=named(zone.name, 80),
        body="\n".join(filter(None, [*lines, full])),
        fields=tuple(
            Field(
                f"{lore.name} · {lore.category}"
                + (f" · from {lore.zone}" if lore.zone not in ("", zone.name) else ""),
                lore.text,
            )
            for lore in taken
        ),
        footer=f"{found} of {total} found here · {words.counted(left, 'exploration')} left",
        colour=GREEN,
        rows=(*(() if full else where_next(after, owner_id)), (*further, Button("Map", "world.show"))),
    )


def discovery_list(
    listed: Sequence[Discovery], counts: Mapping[str, int], view: tuple[str, int, int], zone: str, caps: Caps
) -> Message:
    category, page, pages = view
    if not counts:
        return Message("Nothing discovered yet. `/world explore` takes you ashore.")
    total, handle = sum(counts.values()), handle_of(category) if category else ""
    largest = sorted(counts, key=lambda name: -counts[name])[:24]
    options = ((f"All ({total})", ALL), *((f"{name} ({counts[name]})", handle_of(name)) for name in largest))
    rows: list[tuple[Control, ...]] = [(Menu("Show a category…", "world.category", options),)]
    if pages > 1:
        older = Button("◀ Older", f"world.page:{handle}:{page + 1}", disabled=page + 1 == pages)
        rows.append((older, Button("Newer ▶", f"world.page:{handle}:{page - 1}", disabled=page == 0)))
    return Message(
        title="Discoveries" + (f" · {named(category)}" if category else ""),
        body=full("discoveries", caps.discoveries) if total >= caps.discoveries else "",
        fields=tuple(_entry(found, zone) for found in listed),
        footer=f"{discoveries(counts[category] if category else total)} · page {page + 1} of {pages}",
        rows=tuple(rows),
    )


def _entry(found: Discovery, zone: str) -> Field:
    text = named(found.text, 320)
    on = short_date(local(found.withdrawn_at or found.found_at, zone).date())
    if found.withdrawn_at:
        text = f"~~{text}~~\nWithdrawn on {on}: your latest days no longer show it."
    else:
        text += "\n-# " + " · ".join(filter(None, [named(found.zone), on]))
    return Field(shortened(f"{named(found.name, 80)} · {named(found.category, 30)}", 256), text.strip())


# -- An insight in words, with its evidence and the dates that it is from.


_CLAIMS = {
    "Best hours": "Your best hours are {hours}",
    "Weakest hours": "Your weakest hours are {hours}",
    "Best weekday": "You focus longest on {weekday}s",
    "Lightest weekday": "{weekday}s are your lightest days",
    "Quick starter": "Your first half hour beats the rest of your day",
    "Slow starter": "Your first half hour is a warm-up",
    "Fresh after a break": "You score higher in the half hour after a break",
    "Slow after a break": "You score lower in the half hour after a break",
    "Long stretches fade": "You score lower after 90 minutes without a break",
}


def two_hours(first: int) -> str:
    return f"{first:02}:00 to {(first + 2) % 24:02}:00"


def short_date(on: date) -> str:
    return f"{on.day} {on:%b %Y}"


def stated(name: str, found: InsightEvidence) -> str:
    number, sign = found.part.number, KINDS[name][1]
    claim = _CLAIMS[name].format(hours=two_hours(number), weekday=times.WEEKDAYS[number % 7].title())
    if found.part in WEEKDAYS:
        inside, outside = (words.duration(round(mean * MINUTE)) for mean in (found.inside, found.outside))
        figures = f"{inside} focused on average, against {outside} on the days around them"
    else:
        figures = (
            f"mean {found.inside:.1f} over {found.count:,} quarter hours, against "
            f"{found.outside:.1f} for the rest"
        )
    agreeing = sum(sign * gap > 0 for gap in found.gaps)
    return (
        f"{claim}: {figures}. It held on {agreeing} of {len(found.gaps)} days, "
        f"{short_date(found.first)} to {short_date(found.last)}."
    )


def label(name: str, at: int, zone: str, now: int) -> str:
    return f"{name or UNNAMED} · {words.moment(at, zone, now)}"


def saved(checkpoint: Checkpoint, finds: int, *, replaced: bool) -> Message:
    return Message(
        f"{'Replaced' if replaced else 'Saved'} {_name(checkpoint)}: your world with "
        f"{discoveries(finds)}, and me "
        f"feeling {feeling(checkpoint.mood)}. `/checkpoint restore` brings both back."
    )


def deleted(checkpoint: Checkpoint) -> Message:
    return Message(f"Deleted {_name(checkpoint)}. Your present world is as it was.")


def restored(
    checkpoint: Checkpoint,
    earned: Earnings,
    finds: tuple[int, int],
    left: tuple[int, int],
    zone: str,
    now: int,
) -> Message:
    """`finds` and the explorations `left` are from before the restore and after it."""
    then = checkpoint.earnings
    since = (
        (earned.hours - then.hours, "focused hour"),
        (earned.rests - then.rests, "break"),
        (earned.talks - then.talks, "conversation day"),
    )
    kept = ", ".join(words.counted(count, noun) for count, noun in since if count > 0)
    lines = [
        f"Restored {_name(checkpoint)} from {words.moment(checkpoint.at, zone, now)}. I'm "
        f"{feeling(checkpoint.mood)} "
        f"again, and your world has {discoveries(finds[1])}"
        + (f" (it had {finds[0]})." if finds[0] != finds[1] else "."),
        f"You have {words.counted(left[1], 'exploration')} (you had {left[0]})."
        if left[0] != left[1]
        else "",
        f"You keep all that you earned since: {kept}." if kept else "",
        f"-# What you had a moment ago is saved as “{UNNAMED}”. Scores, memories and insights are untouched.",
    ]
    return Message("\n".join(filter(None, lines)))


def checkpoint_list(
    listed: Sequence[tuple[Checkpoint, int]],
    view: tuple[int, int],
    room: tuple[int, int],
    zone: str,
    now: int,
) -> Message:
    if not listed:
        return Message(NO_CHECKPOINTS)
    page, pages = view
    paging = (
        Button("◀ Older", f"checkpoint.page:{page + 1}", disabled=page + 1 == pages),
        Button("Newer ▶", f"checkpoint.page:{page - 1}", disabled=page == 0),
    )
    return Message(
        title="Checkpoints",
        body="\n".join(
            f"{_name(each)} · {words.moment(each.at, zone, now)} · {discoveries(finds)} · "
            f"{feeling(each.mood)}"
            for each, finds in listed
        ),
        footer=f"{room[0]} of {room[1]} saved by you"
        + (f" · page {page + 1} of {pages}" if pages > 1 else ""),
        rows=(paging,) if pages > 1 else (),
    )


def _name(checkpoint: Checkpoint) -> str:
    return f"**{words.plain(checkpoint.name or UNNAMED)}**"


# -- What is said when a collection is full.


_SETTINGS = {
    "discoveries": "DAYKEEPER_MAX_DISCOVERIES",
    "explored zones": "DAYKEEPER_MAX_EXPLORED_ZONES",
    "modifiers": "DAYKEEPER_MAX_MODIFIERS",
    "checkpoints": "DAYKEEPER_MAX_CHECKPOINTS",
}


def full(collection: str, cap: int) -> str:
    return (
        f"You are at the limit for {collection}, which is {cap:,}; the operator can raise "
        f"`{_SETTINGS[collection]}`."
    )


def import_cut_short(collection: str, cap: int) -> Message:
    return Message(
        f"Some {collection} in your import were left out. {full(collection, cap)} "
        "Importing the same file again then adds the rest."
    )
