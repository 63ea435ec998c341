"""A checkpoint holds the mood and the world. It knows nothing of scores and memories."""

import itertools

from bot.messages.model import Message
from bot.messages.world import checkpoints as messages
from bot.messages.world import limits
from bot.services.call import Call
from bot.services.mood.feelings import Feelings
from bot.services.world import growth, views
from domain.paging import nearest_page
from domain.refusal import Refusal
from domain.world.model import INSIGHT, PRESENT, Checkpoint
from storage.world import checkpoints, discoveries

PAGE = 10


def save_checkpoint(call: Call, name: str) -> Message:
    cap = call.installation.caps.checkpoints
    named = {at: held.casefold() for at, held in checkpoints.names(call.db, call.member.id).items() if held}
    if name.casefold() == messages.UNNAMED:
        raise Refusal("That is what I call the checkpoints that a restore saves. Choose another name.")
    replaced = next((at for at in named if named[at] == name.casefold()), None)
    if replaced:
        checkpoints.remove(call.db, call.user_id, replaced)
    elif len(named) >= cap:
        raise Refusal(
            f"{limits.full('checkpoints', cap)} Give the name of one to replace it, or "
            "`/checkpoint delete` one."
        )
    numbered = (f"checkpoint {number}" for number in itertools.count(1))
    saved = _save_present(call, name or next(free for free in numbered if free not in named.values()))
    _make_room(call)
    return messages.saved(saved, _finds_in(call, saved.at), replaced=bool(replaced))


def restore_checkpoint(call: Call, typed: str) -> Message:
    wanted = _find(call, typed)
    present = _save_present(call, "")
    finds = _finds_in(call, PRESENT), _finds_in(call, wanted.at)
    had = views.survey(call).standing.explorations
    checkpoints.copy_world(call.db, call.user_id, wanted.at, PRESENT)
    left = had, views.survey(call).standing.explorations
    _make_room(call)
    feelings = Feelings(call)
    feelings.become(wanted.mood)
    feelings.save()
    return messages.restored(wanted, present.earnings, finds, left, call.member.zone, call.now)


def delete_checkpoint(call: Call, typed: str) -> Message:
    if not typed:
        raise Refusal("Say which checkpoint to delete. `/checkpoint list` shows them.")
    unwanted = _find(call, typed)
    checkpoints.remove(call.db, call.user_id, unwanted.at)
    return messages.deleted(unwanted)


def list_checkpoints(call: Call, page: int) -> Message:
    names = checkpoints.names(call.db, call.member.id)
    page, pages = nearest_page(page, len(names), PAGE)
    listed = [
        (each, _finds_in(call, each.at))
        for each in checkpoints.newest(call.db, call.user_id, PAGE, page * PAGE)
    ]
    room = sum(map(bool, names.values())), call.installation.caps.checkpoints
    return messages.listing(listed, (page, pages), room, call.member.zone, call.now)


def choices(call: Call) -> list[tuple[str, str]]:
    names = checkpoints.names(call.db, call.member.id)
    return [(messages.label(name, at, call.member.zone, call.now), f"#{at}") for at, name in names.items()]


def _find(call: Call, typed: str) -> Checkpoint:
    """Without a name, the newest that the member saved."""
    names = checkpoints.names(call.db, call.member.id)
    for at in sorted(names, key=lambda at: not names[at]):
        if typed.casefold() in ("", f"#{at}", names[at].casefold() or messages.UNNAMED):
            if found := checkpoints.get(call.db, call.user_id, at):
                return found
            raise Refusal("That checkpoint cannot be read, so nothing was changed.")
    if names:
        raise Refusal(f'There is no checkpoint "{typed}". `/checkpoint list` shows them.')
    raise Refusal(messages.NONE_YET)


def _save_present(call: Call, name: str) -> Checkpoint:
    earned, _ = growth.up_to_the_minute(call)
    growth.raise_to(call, earned)
    at = max(call.now, max(checkpoints.names(call.db, call.user_id), default=0) + 1)
    checkpoints.add(call.db, call.user_id, saved := Checkpoint(at, name, Feelings(call).mood, earned))
    checkpoints.copy_world(call.db, call.user_id, PRESENT, at)
    return saved


def _make_room(call: Call) -> None:
    """Only unnamed ones make way. The newest of those always stays, so that a restore can be undone."""
    names = checkpoints.names(call.db, call.user_id)
    unnamed = [at for at in names if not names[at]]
    for at in unnamed[max(1, call.installation.caps.checkpoints - len(names) + len(unnamed)) :]:
        checkpoints.remove(call.db, call.user_id, at)


def _finds_in(call: Call, checkpoint: int) -> int:
    counts = discoveries.counts(call.db, call.user_id, checkpoint)
    return sum(counts.values()) - counts.get(INSIGHT, 0)
