"""What an exploration found, and the list of all that has been."""

from collections.abc import Mapping, Sequence

from bot.messages import words
from bot.messages.model import GREEN, Button, Control, Field, Menu, Message, Style
from bot.messages.world import insights, limits
from bot.messages.world.overview import discoveries, handle_of, named, where_next
from domain.caps import Caps
from domain.text import shortened
from domain.time import local
from domain.world.atlas import Lore, Zone
from domain.world.exploring import Survey
from domain.world.model import Discovery

ALL = "all"
NO_INSIGHT = Message(f"{insights.NONE_YET} I look again after each day.")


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


def listing(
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
        body=limits.full("discoveries", caps.discoveries) if total >= caps.discoveries else "",
        fields=tuple(_entry(found, zone) for found in listed),
        footer=f"{discoveries(counts[category] if category else total)} · page {page + 1} of {pages}",
        rows=tuple(rows),
    )


def _entry(found: Discovery, zone: str) -> Field:
    text = named(found.text, 320)
    on = insights.short_date(local(found.withdrawn_at or found.found_at, zone).date())
    if found.withdrawn_at:
        text = f"~~{text}~~\nWithdrawn on {on}: your latest days no longer show it."
    else:
        text += "\n-# " + " · ".join(filter(None, [named(found.zone), on]))
    return Field(shortened(f"{named(found.name, 80)} · {named(found.category, 30)}", 256), text.strip())
