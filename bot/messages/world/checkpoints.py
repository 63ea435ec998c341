from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Message
from bot.messages.mood import feeling
from bot.messages.world.overview import discoveries
from domain.world.earning import Earnings
from domain.world.model import Checkpoint

UNNAMED = "before restore"
NONE_YET = "There is no checkpoint yet. `/checkpoint save` keeps my mood and your world as they are."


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


def listing(
    listed: Sequence[tuple[Checkpoint, int]],
    view: tuple[int, int],
    room: tuple[int, int],
    zone: str,
    now: int,
) -> Message:
    if not listed:
        return Message(NONE_YET)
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
