"""Reading a world."""

from collections.abc import Sequence
from dataclasses import replace

from bot.formats.world.atlas import built_in_atlas, built_in_lore
from bot.messages.model import Message
from bot.messages.world import finds
from bot.messages.world.overview import handle_of
from bot.services.call import Call
from bot.services.world import growth
from domain.mood.model import Levels
from domain.paging import nearest_page
from domain.refusal import Refusal
from domain.world import weather
from domain.world.earning import Standing
from domain.world.exploring import Survey
from storage.world import discoveries, worlds

PAGE = 5


def survey(call: Call, emotions: Levels | None = None) -> Survey:
    """With emotions, also the modifiers that exploring now would bring. Those expire at once."""
    db, member_id, atlas, lore = call.db, call.member.id, built_in_atlas(), built_in_lore()
    world, explored = worlds.get(db, member_id), worlds.explored(db, member_id)
    spent = sum(zone.visits for zone in explored)
    standing = Standing(*growth.up_to_the_minute(call), spent, world.brought_intellect, world.brought_senses)
    modifiers = worlds.modifiers(db, member_id, call.now)
    if emotions:
        coming, _ = weather.brought_by(emotions, atlas, modifiers, call.installation.caps.modifiers, call.now)
        modifiers += [replace(modifier, expires_at=call.now) for modifier in coming]
    found = discoveries.names(db, member_id)
    hidden = [piece for piece in lore if (piece.category, piece.name) not in found]
    return Survey(atlas, world, standing, explored, modifiers, lore, hidden)


def show_discoveries(call: Call, typed: str, page: int) -> Message:
    """`typed` is a category, its handle, or empty for all."""
    counts = discoveries.counts(call.db, call.member.id)
    category = _category(list(counts), typed)
    total = counts[category] if category else sum(counts.values())
    if typed and not category:
        if typed.casefold().removesuffix("s") == "insight":
            return finds.NO_INSIGHT
        raise Refusal(f'You have no discoveries in "{typed}". `/world discoveries` lists your categories.')
    page, pages = nearest_page(page, total, PAGE)
    listed = discoveries.newest(call.db, call.user_id, category, PAGE, page * PAGE)
    return finds.listing(listed, counts, (category, page, pages), call.member.zone, call.installation.caps)


def turn_discoveries(call: Call, handle: str, page: int) -> Message:
    """All of them, where a restore has emptied the category since the button was made."""
    return show_discoveries(call, _category(list(discoveries.counts(call.db, call.member.id)), handle), page)


def category_choices(call: Call) -> list[tuple[str, str]]:
    return [
        (f"{name} ({count})", name) for name, count in discoveries.counts(call.db, call.member.id).items()
    ]


def zone_choices(call: Call) -> list[tuple[str, str]]:
    now = survey(call)
    return [
        (f"{zone.name[:70]} · {len(now.left_in(zone))} to find", handle_of(zone.name))
        for zone in now.promising
    ]


def _category(held: Sequence[str], typed: str) -> str:
    fitting = (n for n in held if typed.casefold() in (n.casefold(), f"{n.casefold()}s", handle_of(n)))
    return typed if typed in held else next(fitting, "")
