"""Shows and explores a world, and saves and restores its checkpoints."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from bot.core.context import Context
from bot.core.messages import Message
from bot.mood.feelings import Feelings
from bot.world import growth, messages
from bot.world.growth import built_in_atlas, built_in_lore
from bot.world.messages import handle_of
from domain.mood import Levels, MoodEvent
from domain.refusal import Refusal
from domain.text import nearest_page, shortened
from domain.world import model
from domain.world.model import (
    INSIGHT,
    PRESENT,
    REACH,
    Checkpoint,
    Discovery,
    Explored,
    Standing,
    Survey,
    Zone,
)
from storage import world as stored_world

DISCOVERIES_PER_PAGE = 5


CHECKPOINTS_PER_PAGE = 10


# -- Reading a world.


def survey_world(ctx: Context, emotions: Levels | None = None) -> Survey:
    """With emotions, also the modifiers that exploring now would bring. Those expire at once."""
    db, member_id, atlas, lore = ctx.db, ctx.member.id, built_in_atlas(), built_in_lore()
    world, explored = stored_world.get(db, member_id), stored_world.explored(db, member_id)
    spent = sum(zone.visits for zone in explored)
    standing = Standing(*growth.up_to_the_minute(ctx), spent, world.brought_intellect, world.brought_senses)
    modifiers = stored_world.modifiers(db, member_id, ctx.now)
    if emotions:
        coming, _ = model.brought_by(emotions, atlas, modifiers, ctx.installation.caps.modifiers, ctx.now)
        modifiers += [replace(modifier, expires_at=ctx.now) for modifier in coming]
    found = stored_world.discovery_names(db, member_id)
    hidden = [piece for piece in lore if (piece.category, piece.name) not in found]
    return Survey(atlas, world, standing, explored, modifiers, lore, hidden)


def show_discoveries(ctx: Context, typed: str, page: int) -> Message:
    """`typed` is a category, its handle, or empty for all."""
    counts = stored_world.discovery_counts(ctx.db, ctx.member.id)
    category = _category(list(counts), typed)
    total = counts[category] if category else sum(counts.values())
    if typed and not category:
        if typed.casefold().removesuffix("s") == "insight":
            return messages.NO_INSIGHT
        raise Refusal(f'You have no discoveries in "{typed}". `/world discoveries` lists your categories.')
    page, pages = nearest_page(page, total, DISCOVERIES_PER_PAGE)
    listed = stored_world.newest_discoveries(
        ctx.db, ctx.user_id, category, DISCOVERIES_PER_PAGE, page * DISCOVERIES_PER_PAGE
    )
    return messages.discovery_list(
        listed, counts, (category, page, pages), ctx.member.zone, ctx.installation.caps
    )


def turn_discoveries(ctx: Context, handle: str, page: int) -> Message:
    """All of them, where a restore has emptied the category since the button was made."""
    return show_discoveries(
        ctx, _category(list(stored_world.discovery_counts(ctx.db, ctx.member.id)), handle), page
    )


def category_choices(ctx: Context) -> list[tuple[str, str]]:
    return [
        (f"{name} ({count})", name)
        for name, count in stored_world.discovery_counts(ctx.db, ctx.member.id).items()
    ]


def zone_choices(ctx: Context) -> list[tuple[str, str]]:
    now = survey_world(ctx)
    return [
        (f"{zone.name[:70]} · {len(now.left_in(zone))} to find", handle_of(zone.name))
        for zone in now.promising
    ]


def _category(held: Sequence[str], typed: str) -> str:
    fitting = (n for n in held if typed.casefold() in (n.casefold(), f"{n.casefold()}s", handle_of(n)))
    return typed if typed in held else next(fitting, "")


# -- The mood lies on the world, and what is found there moves the mood.


def show_world(ctx: Context) -> Message:
    feelings = Feelings(ctx)
    feelings.meet()  # as exploring would, so that the map promises what it then gives
    found = sum(stored_world.discovery_counts(ctx.db, ctx.user_id).values())
    survey = survey_world(ctx, feelings.mood.emotions)
    return messages.overview(survey, found, ctx.member, ctx.now, ctx.installation.caps)


def explore(ctx: Context, typed: str) -> Message:
    """Without a zone, one with a modifier, else the last one, else the nearest that still hides something."""
    db, member_id, feelings = ctx.db, ctx.user_id, Feelings(ctx)
    growth.stir(ctx, feelings.mood.emotions)
    survey = survey_world(ctx)
    zone = _named(survey, typed) if typed else _most_promising(survey)
    room = _room_to_explore(ctx, survey, zone)
    usual, added = model.finds(survey, zone)
    taken = [*usual, *added][:room]
    for order, lore in enumerate(taken):  # a millisecond apart, which keeps a story in order
        found = Discovery(lore.category, lore.name, lore.text, lore.zone or zone.name, ctx.now + order)
        stored_world.save_discovery(db, member_id, found)
    visited = next((each for each in survey.explored if each.zone == zone.name), Explored(zone.name))
    stored_world.save_explored(db, member_id, replace(visited, visits=visited.visits + 1))
    growth.raise_to(ctx, survey.standing.earnings)
    emotions = feelings.mood.emotions
    felt = model.last_emotion(emotions) if model.strong(emotions) else survey.world.last_emotion
    stored_world.save(db, member_id, replace(survey.world, last_zone=zone.name, last_emotion=felt))
    feelings.feel(MoodEvent.DISCOVERY)
    growth.stir(ctx, feelings.mood.emotions)
    feelings.save()
    full = messages.full("discoveries", ctx.installation.caps.discoveries) if len(taken) == room else ""
    return messages.explored(zone, taken, added, (survey, survey_world(ctx)), full, member_id)


def explore_by_button(ctx: Context, spent: int, handle: str) -> Message:
    if spent != sum(zone.visits for zone in stored_world.explored(ctx.db, ctx.member.id)):
        raise Refusal("That message is out of date, so nothing was spent. `/world explore` goes on.")
    return explore(ctx, handle)


def _named(survey: Survey, typed: str) -> Zone:
    wanted = typed.casefold().replace("’", "'")
    exact = [zone for zone in survey.zones if wanted in (zone.name.casefold(), messages.handle_of(zone.name))]
    fitting = exact or [zone for zone in survey.zones if wanted in zone.name.casefold()]
    if len(fitting) != 1:
        problem = "Several zones match" if fitting else "There is no zone called"
        raise Refusal(f'{problem} "{typed}". `/world show` has the map.')
    return fitting[0]


def _most_promising(survey: Survey) -> Zone:
    if promising := survey.promising:
        return max(promising, key=lambda z: (bool(survey.modifiers_on(z)), z.name == survey.world.last_zone))
    rising = survey.next_to_rise
    ahead = f" {rising.name} rises at {rising.complexity - REACH} intellect." if rising else ""
    raise Refusal(f"You have found all that is within reach, and your explorations will keep.{ahead}")


def _room_to_explore(ctx: Context, survey: Survey, zone: Zone) -> int:
    """How many more discoveries fit. Refuses where exploring would give nothing."""
    standing, caps = survey.standing, ctx.installation.caps
    if not standing.reaches(zone.complexity):
        raise Refusal(
            f"{zone.name} rises at {zone.complexity - REACH} intellect, and you have {standing.intellect}."
        )
    if not survey.left_in(zone):
        raise Refusal(f'You have found everything in "{shortened(zone.name, 80)}", so nothing was spent.')
    if not standing.explorations:
        raise Refusal(f"You have no exploration left. {messages.how_to_earn(standing, ctx.member)}")
    if not survey.has_explored(zone) and len(survey.explored) >= caps.explored_zones:
        raise Refusal(f"{messages.full('explored zones', caps.explored_zones)} Nothing was spent.")
    room = caps.discoveries - sum(stored_world.discovery_counts(ctx.db, ctx.user_id).values())
    if room <= 0:
        raise Refusal(f"{messages.full('discoveries', caps.discoveries)} Nothing was spent.")
    return room


# -- A checkpoint holds the mood and the world. It knows nothing of scores and memories.


def save_checkpoint(ctx: Context, name: str) -> Message:
    cap = ctx.installation.caps.checkpoints
    named = {
        at: held.casefold()
        for at, held in stored_world.checkpoint_names(ctx.db, ctx.member.id).items()
        if held
    }
    if name.casefold() == messages.UNNAMED:
        raise Refusal("That is what I call the checkpoints that a restore saves. Choose another name.")
    replaced = next((at for at in named if named[at] == name.casefold()), None)
    if replaced:
        stored_world.remove_checkpoint(ctx.db, ctx.user_id, replaced)
    elif len(named) >= cap:
        raise Refusal(
            f"{messages.full('checkpoints', cap)} Give the name of one to replace it, or "
            "`/checkpoint delete` one."
        )
    numbered = (f"checkpoint {number}" for number in itertools.count(1))
    saved = _save_present(ctx, name or next(free for free in numbered if free not in named.values()))
    _make_room(ctx)
    return messages.saved(saved, _finds_in(ctx, saved.at), replaced=bool(replaced))


def restore_checkpoint(ctx: Context, typed: str) -> Message:
    wanted = _find(ctx, typed)
    present = _save_present(ctx, "")
    finds = _finds_in(ctx, PRESENT), _finds_in(ctx, wanted.at)
    had = survey_world(ctx).standing.explorations
    stored_world.copy_world(ctx.db, ctx.user_id, wanted.at, PRESENT)
    left = had, survey_world(ctx).standing.explorations
    _make_room(ctx)
    feelings = Feelings(ctx)
    feelings.become(wanted.mood)
    feelings.save()
    return messages.restored(wanted, present.earnings, finds, left, ctx.member.zone, ctx.now)


def delete_checkpoint(ctx: Context, typed: str) -> Message:
    if not typed:
        raise Refusal("Say which checkpoint to delete. `/checkpoint list` shows them.")
    unwanted = _find(ctx, typed)
    stored_world.remove_checkpoint(ctx.db, ctx.user_id, unwanted.at)
    return messages.deleted(unwanted)


def list_checkpoints(ctx: Context, page: int) -> Message:
    names = stored_world.checkpoint_names(ctx.db, ctx.member.id)
    page, pages = nearest_page(page, len(names), CHECKPOINTS_PER_PAGE)
    listed = [
        (each, _finds_in(ctx, each.at))
        for each in stored_world.newest_checkpoints(
            ctx.db, ctx.user_id, CHECKPOINTS_PER_PAGE, page * CHECKPOINTS_PER_PAGE
        )
    ]
    room = sum(map(bool, names.values())), ctx.installation.caps.checkpoints
    return messages.checkpoint_list(listed, (page, pages), room, ctx.member.zone, ctx.now)


def choices(ctx: Context) -> list[tuple[str, str]]:
    names = stored_world.checkpoint_names(ctx.db, ctx.member.id)
    return [(messages.label(name, at, ctx.member.zone, ctx.now), f"#{at}") for at, name in names.items()]


def _find(ctx: Context, typed: str) -> Checkpoint:
    """Without a name, the newest that the member saved."""
    names = stored_world.checkpoint_names(ctx.db, ctx.member.id)
    for at in sorted(names, key=lambda at: not names[at]):
        if typed.casefold() in ("", f"#{at}", names[at].casefold() or messages.UNNAMED):
            if found := stored_world.get_checkpoint(ctx.db, ctx.user_id, at):
                return found
            raise Refusal("That checkpoint cannot be read, so nothing was changed.")
    if names:
        raise Refusal(f'There is no checkpoint "{typed}". `/checkpoint list` shows them.')
    raise Refusal(messages.NO_CHECKPOINTS)


def _save_present(ctx: Context, name: str) -> Checkpoint:
    earned, _ = growth.up_to_the_minute(ctx)
    growth.raise_to(ctx, earned)
    at = max(ctx.now, max(stored_world.checkpoint_names(ctx.db, ctx.user_id), default=0) + 1)
    stored_world.add_checkpoint(
        ctx.db, ctx.user_id, saved := Checkpoint(at, name, Feelings(ctx).mood, earned)
    )
    stored_world.copy_world(ctx.db, ctx.user_id, PRESENT, at)
    return saved


def _make_room(ctx: Context) -> None:
    """Only unnamed ones make way. The newest of those always stays, so that a restore can be undone."""
    names = stored_world.checkpoint_names(ctx.db, ctx.user_id)
    unnamed = [at for at in names if not names[at]]
    for at in unnamed[max(1, ctx.installation.caps.checkpoints - len(names) + len(unnamed)) :]:
        stored_world.remove_checkpoint(ctx.db, ctx.user_id, at)


def _finds_in(ctx: Context, checkpoint: int) -> int:
    counts = stored_world.discovery_counts(ctx.db, ctx.user_id, checkpoint)
    return sum(counts.values()) - counts.get(INSIGHT, 0)
