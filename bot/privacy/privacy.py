"""What is stored about a member, storing less, and erasing all of it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.core import words
from bot.core.actions import Reading, ReplyPlan, Request, action, choose, confirm, intent, say, simple
from bot.core.context import Context
from bot.core.messages import RED, Button, Field, Message, Style
from bot.core.replies import what_goes_to_the_model
from bot.deals.jobs import forget_party
from bot.focus import corrections, rules
from bot.members.membership import save_settings
from domain.chat.phrasing import OFF, has, plain
from domain.chat.turns import Option
from domain.members import Member, ModelTerms
from domain.refusal import Refusal
from domain.time import DAY, MINUTE
from domain.when.periods import length_in
from storage import members, tables
from storage.deals import deals
from storage.focus.days import COLLECTION_OFF, COLLECTION_ON

CONFIRM_WITHIN = 15 * MINUTE


BACKUPS_HOLD_IT = "Backups still hold it for up to eight weeks, and restoring one erases it again."
ERASED = Message(
    f"Everything that I stored about you is erased, and your tokens no longer work. {BACKUPS_HOLD_IT}"
)
KEPT = Message("Nothing was erased.")


STORED = Field(
    "Sponsorship deals",
    "Your id and name, what you wrote in deal threads, and the offers. That server's managers can read it.",
)
_ERASING = (
    "In sponsorship deals it removes your name and words, and ends any that is still being negotiated. "
    "The server keeps the amounts."
)


# -- What is stored about a member, storing less, and erasing all of it.


def show_privacy(ctx: Context) -> Message:
    in_deals = deals.known_since(ctx.db, ctx.user_id) is not None
    if in_deals and not members.exists(ctx.db, ctx.user_id):
        return ONLY_DEALS
    shown = _stored_about_member(ctx)
    return replace(shown, fields=(*shown.fields, STORED)) if in_deals else shown


def _stored_about_member(ctx: Context) -> Message:
    return privacy(
        ctx.member, corrections.is_collecting(ctx), tables.sizes(ctx.db, ctx.user_id), ctx.installation.model
    )


def change_privacy(ctx: Context, keep_days: int | None, titles: bool | None, collect: bool | None) -> Message:
    old = ctx.member
    new = replace(
        old,
        title_days=keep_days or old.title_days,
        stores_titles=old.stores_titles if titles is None else titles,
    )
    save_settings(ctx, new)
    if old.stores_titles and not new.stores_titles:
        rules.scrub_past(ctx)
    if collect is not None:
        corrections.set_collecting(ctx, collect)
        ctx.record_tombstone(COLLECTION_ON if collect else COLLECTION_OFF, ctx.user_id)
    return privacy_saved(new, corrections.is_collecting(ctx))


def ask_to_erase(ctx: Context) -> Message:
    _known_since(ctx)
    question = confirm_erasure(ctx.user_id, ctx.now)
    if deals.known_since(ctx.db, ctx.user_id) is None:
        return question
    return with_deals(question, is_member=members.exists(ctx.db, ctx.user_id))


def check_confirmation(ctx: Context, asked_at: int, command: str = "/data erase") -> None:
    # An old button must not erase what was stored after a new start.
    if asked_at < _known_since(ctx) or ctx.now - asked_at > CONFIRM_WITHIN:
        raise Refusal(f"That button has expired, and nothing was erased. Run `{command}` again.")


def erase(ctx: Context, asked_at: int) -> Message:
    check_confirmation(ctx, asked_at)
    members.erase(ctx.db, ctx.user_id)
    ctx.record_tombstone(members.MEMBER_ERASED, ctx.user_id)
    return with_deals_erased(ERASED) if forget_party(ctx) else ERASED


def _known_since(ctx: Context) -> int:
    """A creator needs no `/start`."""
    member = members.get(ctx.db, ctx.user_id)
    since = member.started_at if member else deals.known_since(ctx.db, ctx.user_id)
    if since is None:
        raise Refusal("I store nothing about you.")
    return since


# -- Messages about a member's data.


_SHOWN = {
    "days": "Days",
    "intervals": "Quarter hours, with names of apps and sites",
    "spans": "Spans of activity and notes, with titles and addresses",
    "rules": "Rules",
    "breaks": "Pauses",
    "sources": "Sources, with hashed tokens or signing secrets",
    "chat_turns": "Chat messages with my replies (30 days)",
    "mood_log": "Entries in the log of my mood",
    "mood_snapshots": "Snapshots of my mood",
    "memories": "Memories",
    "reminders": "Reminders",
    "tasks": "Tasks",
    "sprints": "Sprints",
    "nudges": "Nudges, and what came of them (90 days)",
    "behaviour_points": "Behaviour points",
    "overrides": "Choices that I learn from",
    "preferences": "Learned preferences",
    "device_reports": "Battery reports",
    "discoveries": "Discoveries",
    "checkpoints": "Checkpoints",
    "board_entries": "Leaderboards, with your name",
    "board_strikes": "Struck days",
    "audit": "Commands used, without their text (90 days)",
}


def _choices(member: Member, collecting: bool) -> tuple[Field, ...]:
    titles = "Stored" if member.stores_titles else "Not stored: only the app or site, and its category"
    return (
        Field("Titles and addresses", titles, inline=True),
        Field("Activity is kept", f"{words.counted(member.title_days, 'day')}; scores for good", inline=True),
        Field("Collection", "On" if collecting else "Paused: what happens now is never stored", inline=True),
    )


def privacy(
    member: Member, collecting: bool, sizes: Mapping[str, tuple[int, int]], model: ModelTerms | None
) -> Message:
    lines = [
        f"{name}: **{sizes[table][0]:,}** ({words.size(sizes[table][1])})"
        for table, name in _SHOWN.items()
        if table in sizes
    ]
    other = sum(size for table, (_, size) in sizes.items() if table not in _SHOWN)
    return Message(
        title=f"What I store about you: about {words.size(sum(size for _, size in sizes.values()))}",
        body="\n".join([*lines, f"Your id, settings and the rest: {words.size(other)}"])
        + "\n\nThe operator can read all of it. `/data export` gives you a copy; `/data erase` ends it.",
        fields=(
            *_choices(member, collecting),
            *([Field("Language model", what_goes_to_the_model(model, member))] if model else []),
        ),
        footer="Change these with the options of /data privacy.",
    )


def privacy_saved(member: Member, collecting: bool) -> Message:
    scrubbing = "" if member.stores_titles else " Titles that I had stored are being erased."
    return Message(f"Saved.{scrubbing}", title="Your privacy", fields=_choices(member, collecting))


def confirm_erasure(member_id: int, now: int) -> Message:
    return Message(
        title="Erase everything?",
        body=(
            "This removes your days, activity, chat, memories, world, habits, my mood, rules, "
            "sources and settings, and "
            "cannot be undone. "
            f"`/data export` gives you a copy first.\n\n{BACKUPS_HOLD_IT} Messages that I "
            "sent stay in Discord."
        ),
        colour=RED,
        rows=(
            (
                Button("Erase everything", f"data.erase:{member_id}:{now}", Style.DANGER),
                Button("Keep it", "data.keep"),
            ),
        ),
    )


def export_part(number: int, parts: int) -> Message:
    if parts == 1:
        return Message(
            "Here is everything that I store about you. The CSV files in it open in a spreadsheet."
        )
    return Message(f"Part {number} of {parts} of your data. Each part is whole; import them in any order.")


# -- What is said of deals where data is shown, erased or imported.


ONLY_DEALS = Message(
    title="What I store about you",
    body="The operator can read all of it. `/data export` gives you a copy; `/data erase` ends it.",
    fields=(STORED,),
)


def with_deals(question: Message, *, is_member: bool) -> Message:
    if is_member:
        return replace(question, body=f"{question.body}\n\n{_ERASING}")
    return replace(
        question,
        body=f"{_ERASING} This cannot be undone; `/data export` gives you a copy first.\n\n"
        f"{BACKUPS_HOLD_IT} Threads stay in Discord.",
    )


def with_deals_erased(erased: Message) -> Message:
    return replace(erased, text=f"{erased.text} Of deals, only the amounts stay, with no name or words.")


simple(
    "privacy_show",
    "data privacy show",
    show_privacy,
    "What you store",
    r"what do you store(?: about me)?",
)


@action("data privacy", overwrites=lambda ctx, _: corrections.is_collecting(ctx))
def set_privacy(
    ctx: Context, keep_days: int | None = None, titles: bool | None = None, collect: bool | None = None
) -> ReplyPlan:
    was_collecting = corrections.is_collecting(ctx)
    message = change_privacy(ctx, keep_days, titles, collect)
    return ReplyPlan(
        message,
        undo=(set_privacy(collect=was_collecting),) if collect not in (None, was_collecting) else (),
    )


@intent("privacy_change", "Store less, or more", r"(?:pause|resume) collection|stop storing (?:my )?titles")
def _privacy(ctx: Context, request: Request) -> Reading:
    """Storing less erases, and storing more is their choice of privacy, so each is asked."""
    text, off = request.text, has(OFF, request.text)
    kept_for = (
        re.search(r"(?:\d+|\w+) (?:days?|weeks?|months?|year)", plain(text))
        if has("keep|retain|retention|after", text)
        else None
    )
    if kept_for and (found := length_in(f"for {kept_for[0]}", ctx.member.zone, ctx.now)):
        days = round(found.length / DAY)
        if not 1 <= days <= 365:
            raise Refusal("I can keep titles for 1 to 365 days. Nothing was changed.")
        question = (
            f"I would keep your activity with its titles for {words.counted(days, 'day')}, and erase "
            "what is older."
        )
        return confirm(question, f"Keep {words.counted(days, 'day')}", set_privacy(keep_days=days))
    if has("titles?", text):
        if off:
            return confirm(
                "I would store only apps and sites, and erase the titles that I have.",
                "Erase the titles",
                set_privacy(titles=False),
            )
        return choose(
            "Shall I store window titles from now on?", Option("Store titles", set_privacy(titles=True))
        )
    if has(r"collect\w*|record\w*|stor(?:e|ing)|sav(?:e|ing)|track\w*|logging", text):
        resuming = choose(
            "Shall I collect your activity again?", Option("Collect again", set_privacy(collect=True))
        )
        return set_privacy(collect=False) if off else resuming
    return say("`/data privacy` sets what I store. Nothing was changed.")


def _names_a_command(name: str, label: str, forms: str, text: str) -> None:
    intent(name, label, forms, public=True)(lambda *_: say(text))


_names_a_command(
    "data_erase",
    "Erase my data",
    r"(?:delete|erase|wipe) (?:all )?(?:of )?my (?:data|account)|forget everything(?: about me)?",
    "Nothing was erased: chat can't do that. `/data erase` erases everything that I store, and asks first.",
)
_names_a_command(
    "data_transfer",
    "Export or import data",
    r"export my data",
    "`/data export` gives you a copy of all that I store, and `/data import` takes a file. Chat "
    "does neither.",
)
_names_a_command(
    "source_manage",
    "Connect a source",
    r"connect my (?:computer|phone|editor)",
    "Tokens never go through chat. `/source add` connects a computer, an editor, a phone or GitHub, "
    "`/source list` renews a token, and `/source revoke` stops one.",
)
