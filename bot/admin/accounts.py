"""What the application's owner may do to members' accounts."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import words
from bot.core.context import Context
from bot.core.messages import RED, Button, Field, Message, Style
from bot.privacy.privacy import BACKUPS_HOLD_IT, check_confirmation, erase
from domain.refusal import Refusal
from storage import members, tables
from storage.deals import deals

LISTED = 20


# -- What the application's owner may do to members' accounts, and what they must hear of.


def usage(ctx: Context, member_id: int | None) -> Message:
    totals = tables.bytes_by_member(ctx.db)
    if member_id and member_id not in totals:
        raise Refusal("I store nothing of theirs.")
    largest = []
    for member, size in [(member_id, totals[member_id])] if member_id else totals.most_common(LISTED):
        largest.append((member, size, *members.get_allowance(ctx.db, member, ctx.installation.member_cap)))
    return _usage_message(largest, len(totals), totals.total(), members.newest_blocked(ctx.db, LISTED))


def set_cap(ctx: Context, member_id: int, megabytes: int | None) -> Message:
    if not members.exists(ctx.db, member_id):
        raise Refusal("They have not opted in, so they store nothing.")
    cap = None if megabytes is None else megabytes * 10**6
    members.set_cap(ctx.db, member_id, cap)
    limit = members.get_allowance(ctx.db, member_id, ctx.installation.member_cap).cap
    return Message(
        f"<@{member_id}> may store {words.size(limit) if limit else 'any amount'} of raw activity."
    )


def block(ctx: Context, user_id: int) -> Message:
    if user_id == ctx.user_id:
        raise Refusal("Blocking yourself would leave nobody to undo it.")
    members.block(ctx.db, user_id, ctx.now)
    ctx.record_tombstone(members.BLOCK, user_id)
    return Message(
        f"<@{user_id}> is blocked: their commands and tokens are refused, and I send them nothing. "
        "Their data stays, and they can still export or erase it."
    )


def unblock(ctx: Context, user_id: int) -> Message:
    if not members.unblock(ctx.db, user_id):
        raise Refusal("They aren't blocked.")
    ctx.record_tombstone(members.UNBLOCK, user_id)
    return Message(f"<@{user_id}> is no longer blocked.")


def ask_to_erase_other(ctx: Context, user_id: int) -> Message:
    _as_other(ctx, user_id)
    return confirm_erasure(user_id, ctx.now)


def check_other(ctx: Context, user_id: int, asked_at: int) -> None:
    check_confirmation(_as_other(ctx, user_id), asked_at, "/admin erase")


def erase_other(ctx: Context, user_id: int, asked_at: int) -> Message:
    """For the bot's owner, where somebody can no longer run `/data erase`."""
    ctx.db.also_changes(user_id)
    erase(_as_other(ctx, user_id), asked_at)
    return erased(user_id)


def _as_other(ctx: Context, user_id: int) -> Context:
    if not members.exists(ctx.db, user_id) and deals.known_since(ctx.db, user_id) is None:
        raise Refusal("I store nothing of theirs.")
    return replace(ctx, user_id=user_id)


def _usage_message(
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
