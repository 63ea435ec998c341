"""What the application's owner is told, and the replies to `/admin`."""

from collections.abc import Sequence
from pathlib import Path

from bot.messages import words
from bot.messages.data import BACKUPS_HOLD_IT
from bot.messages.model import RED, Button, Field, Message, Style
from domain.time import local
from storage.backups import Backup, Taken
from storage.engine import Recovery

SCHEDULE = (
    "Kept: all of the last day, one a day for two weeks, one a week for eight weeks, and always the newest."
)
# For whoever restores a backup, and can pass it on to the members.
WHAT_A_RESTORE_UNDOES = (
    "Erasures, revocations and choices of privacy still hold. All else is as it was in the backup: cancelled "
    "reminders, finished tasks, deleted campaigns, and the old text of edited memories are back, and sources "
    "added since must be added again. Open deals go to their managers."
)
DAMAGE_FOUND = Message(
    "⚠️ My database is damaged. Restart me soon: I then set it aside, restore the newest "
    "sound backup and tell "
    "you what period is affected. Whatever I save until then is part of that period."
)
DAMAGE_NEEDS_RESTORE = Message(
    "⚠️ My PostgreSQL database is damaged, and a restart will not mend that. `daykeeper check` says more. "
    "Stop every process, and restore a backup as docs/operating.md shows."
)
SAVING_WORKS_AGAIN = Message("✅ Saving works again. Whatever I refused meanwhile can be sent again.")
TOO_LARGE_TO_BACK_UP = Message(
    "⚠️ My PostgreSQL database has outgrown my own backups, and I no longer take them by myself. "
    "Use `pg_dump` or continuous archiving, as docs/operating.md shows."
)


def utc(at: int) -> str:
    return f"{local(at, 'UTC'):%Y-%m-%d %H:%M:%S} UTC"


def is_sound(database: str, *, upgrades: bool) -> str:
    return (
        f"{database[0].upper()}{database[1:]} is sound{'; the next start upgrades it' if upgrades else ''}."
    )


def recovered(recovery: Recovery) -> Message:
    taken = recovery.backup.taken_at
    written = recovery.last_written
    until = f"its last write, at {utc(written)}," if written and written >= taken else "this start"
    return Message(
        f"⚠️ I found at start that {recovery.problem}, so I restored the backup "
        f"`{recovery.backup.path.name}`.\n"
        f"- What was saved between {utc(taken)} and {until} is missing. "
        "Members can send those hours again with `daykeeper forward --since`.\n"
        f"- {WHAT_A_RESTORE_UNDOES}\n"
        "- What was left of the old database is in a `set-aside` folder in the data folder, for eight weeks."
    )


def data_in_peril(folder: Path, where: str) -> Message:
    return Message(
        f"⚠️ **Everything that I save will be lost when this container is replaced**: my data folder, "
        f"`{folder}`, is {where}, and so are the backups in it. Copy it out while this container still "
        f"exists, and give the next one a named volume, as with `-v daykeeper-data:{folder}`. "
        "docs/operating.md has the steps."
    )


def saving_fails(cause: str) -> Message:
    return Message(
        f"⚠️ I can't save: {cause}. I'm still answering, I tell members that nothing was "
        "changed, and senders "
        "are asked to retry. I'll go on by myself once that is mended."
    )


def backup_fails(cause: str) -> Message:
    return Message(f"⚠️ The hourly backup has a problem: {words.plain(cause)}. I'll try again each hour.")


def backing_up(stage: str, done: float) -> Message:
    return Message(f"{stage}… {done:.0%}" if done else f"{stage}…")


def backed_up(taken: Taken) -> Message:
    problem = (
        f"\n⚠️ It is not in the second folder: {words.plain(taken.not_copied)}." if taken.not_copied else ""
    )
    return Message(
        f"Saved and verified `{taken.backup.path.name}` ({words.size(taken.backup.size)}).{problem}"
    )


def backups(found: Sequence[Backup], free: int) -> Message:
    if not found:
        return Message(
            "There is no backup yet. One is taken each hour when something changed, or by `/admin backup`."
        )
    distinct = list({backup.path.name: backup for backup in found}.values())
    lines = [
        f"`{utc(backup.taken_at)}` · {backup.reason} · {words.size(backup.size)}" for backup in distinct[:25]
    ]
    if len(distinct) > 25:
        lines.append(f"…and {len(distinct) - 25} more, back to {utc(distinct[-1].taken_at)}.")
    lines.append("\nTo go back to one, stop me and run `daykeeper backups`, then `daykeeper restore NAME`.")
    taken = words.size(sum(backup.size for backup in distinct))
    title = f"{words.counted(len(distinct), 'backup')}, {taken} · {words.size(free)} free on the disk"
    return Message(title=title, body="\n".join(lines), footer=SCHEDULE)


def usage(
    largest: Sequence[tuple[int, int, int, int]], members: int, total: int, blocked: Sequence[int]
) -> Message:
    """Each of the largest is a member's id, all their bytes, those of raw activity, and the cap on these."""
    lines = [
        f"<@{member}> · {words.size(size)} · activity {words.size(used)} of "
        f"{words.size(cap) if cap else 'any size'}"
        for member, size, used, cap in largest
    ]
    return Message(
        title=f"{words.counted(members, 'member')}, {words.size(total)}",
        body="\n".join(lines) or "Nobody has opted in yet.",
        fields=(Field("Blocked", " ".join(f"<@{user}>" for user in blocked)),) if blocked else (),
        footer="The largest first. /admin cap sets a member's cap on raw activity.",
    )


def confirm_erasure(user_id: int, now: int) -> Message:
    erase = Button("Erase them", f"admin.erase:{user_id}:{now}", Style.DANGER)
    return Message(
        title="Erase everything of theirs?",
        body=(
            f"This does for <@{user_id}> (id {user_id}) what `/data erase` would, and ends "
            "any deal that they "
            f"are negotiating. It cannot be undone, and I won't tell them.\n\n{BACKUPS_HOLD_IT}"
        ),
        colour=RED,
        rows=((erase, Button("Keep it", "data.keep")),),
    )


def erased(user_id: int) -> Message:
    return Message(f"Everything that I stored about <@{user_id}> is erased. {BACKUPS_HOLD_IT}")
