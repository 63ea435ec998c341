"""A campaign's roster: its preview, its confirmation, and the rows that wait for a manager."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.core.context import Context
from bot.core.messages import YELLOW, Button, Message, Style
from bot.core.words import counted, escape
from bot.deals import managers
from bot.deals.campaigns import require_not_closed, schedule_work
from bot.deals.setup import Requester, campaign_by_id, campaign_named
from domain.deals.campaign import MAX_ROSTER_ROWS, Campaign, CampaignStatus, Prospect, Stage, price_for
from domain.deals.money import format_money
from domain.refusal import Refusal, TooLarge
from domain.text import shortened
from storage.deals import campaigns

_UNCONFIRMED = (Stage.PREVIEW, Stage.UNREADABLE)

ROWS_PER_PAGE = 12
NO_MEMBER = "No member matches."
INTERRUPTED = "I was removed from the server before this offer went out."
_LINK = "`/campaign link` gives a waiting row its member, and opens the deal."


def campaign_for_upload(ctx: Context, requester: Requester, name: str) -> Campaign:
    return require_not_closed(campaign_named(ctx, requester, name))


def preview(ctx: Context, requester: Requester, name: str, rows: Sequence[Prospect]) -> Message:
    """Saves an uploaded roster as a preview, in place of any earlier one, and shows it."""
    campaign = campaign_for_upload(ctx, requester, name)
    if not rows:
        raise Refusal("That file has headings, but no creators under them.")
    upload = campaigns.last_upload(ctx.db, campaign.id) + 1
    campaigns.discard_prospects(ctx.db, campaign.id, *_UNCONFIRMED)
    if campaigns.prospect_counts(ctx.db, campaign.id).total() + len(rows) > MAX_ROSTER_ROWS:
        raise TooLarge(
            f"At most {MAX_ROSTER_ROWS:,} roster rows can wait in a campaign. Send the file in parts."
        )
    first_lines: dict[int, int] = {}
    checked = [_with_problem(ctx, campaign, row, first_lines) for row in rows]
    dated = (replace(row, campaign_id=campaign.id, upload=upload, added_at=ctx.now) for row in checked)
    campaigns.save_prospects(ctx.db, campaign.server_id, dated)
    return show_page(ctx, requester, campaign.id, 0)


def show(ctx: Context, requester: Requester, name: str) -> Message:
    return show_page(ctx, requester, campaign_named(ctx, requester, name).id, 0)


def show_page(ctx: Context, requester: Requester, campaign_id: str, skip: int) -> Message:
    campaign, skip = campaign_by_id(ctx, requester, campaign_id), max(skip, 0)
    if unconfirmed := campaigns.prospects_at(ctx.db, campaign.id, *_UNCONFIRMED, limit=MAX_ROSTER_ROWS):
        return _preview_message(campaign, unconfirmed, skip)
    rows = campaigns.prospects_at(ctx.db, campaign.id, Stage.WAITING, limit=ROWS_PER_PAGE, skip=skip)
    return _waiting_message(campaign, rows, skip, campaigns.prospect_counts(ctx.db, campaign.id))


def confirm(ctx: Context, requester: Requester, campaign_id: str, upload: int, added_at: int) -> Message:
    """Queues the previewed rows. The campaign's job then opens their deals."""
    campaign = _previewed(ctx, requester, campaign_id, upload, added_at)
    if campaign.status is not CampaignStatus.OPEN:
        raise Refusal(f"That campaign is {campaign.status}, so it opens no deals.")
    campaigns.discard_prospects(ctx.db, campaign.id, Stage.UNREADABLE)
    campaigns.confirm_prospects(ctx.db, campaign.id)
    schedule_work(ctx, campaign)
    return _confirmed_message(campaign, campaigns.prospect_counts(ctx.db, campaign.id))


def discard(ctx: Context, requester: Requester, campaign_id: str, upload: int, added_at: int) -> Message:
    campaign = _previewed(ctx, requester, campaign_id, upload, added_at)
    campaigns.discard_prospects(ctx.db, campaign.id, *_UNCONFIRMED)
    return Message("The preview is discarded, and no offer went out.")


def discard_waiting(ctx: Context, requester: Requester, campaign_id: str) -> Message:
    campaigns.discard_prospects(ctx.db, campaign_by_id(ctx, requester, campaign_id).id, Stage.WAITING)
    return Message("The waiting rows are discarded.")


def waiting_rows(ctx: Context, requester: Requester, name: str) -> list[tuple[str, str]]:
    """Returns a label and a value for each waiting row, for autocomplete."""
    rows = _waiting(ctx, campaign_named(ctx, requester, name))
    return [(f"Row {row.line}: {row.name}", f"{row.line}/{row.upload}") for row in rows]


def link(ctx: Context, requester: Requester, name: str, typed_row: str, creator: managers.Creator) -> Message:
    """Opens the deal of a waiting row, with the member that a manager chose for it."""
    campaign = campaign_named(ctx, requester, name)
    wanted = typed_row.casefold().removeprefix("row ")
    found = [
        row
        for row in _waiting(ctx, campaign)
        if wanted in (str(row.line), f"{row.line}/{row.upload}", row.name.casefold())
    ]
    if len(found) != 1:
        raise Refusal(
            f'{"Several waiting rows fit" if found else "No waiting row fits"} "{shortened(typed_row, 60)}". '
            "Choose one from the list that appears as you type."
        )
    opened = managers.open_for(ctx, campaign, creator, found[0].views, found[0].engagement)
    campaigns.remove_prospect(ctx.db, found[0])
    return opened


def _waiting(ctx: Context, campaign: Campaign) -> list[Prospect]:
    return campaigns.prospects_at(ctx.db, campaign.id, Stage.WAITING, limit=MAX_ROSTER_ROWS)


def _with_problem(ctx: Context, campaign: Campaign, row: Prospect, first_lines: dict[int, int]) -> Prospect:
    if row.creator_id is None:
        return replace(row, problem=row.problem or NO_MEMBER)
    first = first_lines.setdefault(row.creator_id, row.line)
    repeated = f"The same member as row {first}." if first != row.line else ""
    problem = repeated or managers.duplicate_problem(ctx.db, campaign, row.creator_id)
    return replace(row, stage=Stage.UNREADABLE, problem=problem) if problem else row


def _previewed(ctx: Context, requester: Requester, campaign_id: str, upload: int, added_at: int) -> Campaign:
    """Returns the campaign, if the button belongs to its current preview."""
    campaign = campaign_by_id(ctx, requester, campaign_id)
    first = campaigns.prospects_at(ctx.db, campaign.id, *_UNCONFIRMED, limit=1)
    if [(row.upload, row.added_at) for row in first] != [(upload, added_at)]:
        raise Refusal(
            "That preview has been sent, discarded or replaced. `/campaign roster` shows what waits."
        )
    return campaign


# Messages


def _preview_message(campaign: Campaign, rows: Sequence[Prospect], skip: int) -> Message:
    """Rows with a problem come first."""
    ready = [row for row in rows if not row.problem]
    waiting = sum(row.stage is Stage.PREVIEW for row in rows) - len(ready)
    total = sum((_opening(row, campaign) for row in ready), Decimal(0))
    others = {"without a member": waiting, "left out": len(rows) - len(ready) - waiting}
    counts = [f"**{len(ready):,} ready**", *(f"{count:,} {what}" for what, count in others.items() if count)]
    summary = (
        f"{', '.join(counts)}. "
        f"The opening offers come to {format_money(total, campaign.currency)}, and the budget has "
        f"{format_money(campaign.left, campaign.currency)} left."
    )
    if total > campaign.left:
        summary += " **They do not all fit**: I go down the list, and a row that does not fit waits."
    this = f"{campaign.id}:{rows[0].upload}:{rows[0].added_at}"
    label = f"Send {counted(len(ready), 'offer')}" if ready else "Keep the rows"
    buttons = (
        Button(label, f"roster.send:{this}", Style.GOOD, disabled=not (ready or waiting)),
        Button("Discard", f"roster.discard:{this}"),
    )
    shown = sorted(rows, key=lambda row: not row.problem)[skip : skip + ROWS_PER_PAGE]
    return Message(
        "This is a preview: no offer has gone out.",
        title=f"Roster for {escape(campaign.name)}",
        body="\n".join([summary, "", *(_line(row, campaign) for row in shown)]),
        footer="Rows without a member wait, with no clock running and no money reserved." * bool(waiting),
        colour=YELLOW,
        rows=(buttons + _paging(campaign, skip, len(rows)),),
    )


def _waiting_message(
    campaign: Campaign, rows: Sequence[Prospect], skip: int, stages: Counter[Stage]
) -> Message:
    to_go = stages[Stage.QUEUED]
    queued = f"Offers are still to go out for {counted(to_go, 'row')}. " if to_go else ""
    if not rows:
        return Message(f"{queued}No roster row waits for you. Attach a CSV or xlsx file to add creators.")
    paging = _paging(campaign, skip, stages[Stage.WAITING])
    return Message(
        queued + _LINK,
        title=f"Waiting in {escape(campaign.name)}",
        body="\n".join(_line(row, campaign) for row in rows),
        rows=((*paging, Button("Discard all waiting rows", f"roster.clear:{campaign.id}", Style.DANGER)),),
    )


def _confirmed_message(campaign: Campaign, stages: Counter[Stage]) -> Message:
    rest = f" Waiting: {counted(stages[Stage.WAITING], 'row')}. {_LINK}" if stages[Stage.WAITING] else ""
    offers = counted(stages[Stage.QUEUED], "offer")
    return Message(f"I'm sending {offers} for **{escape(campaign.name)}**, as far as the budget goes.{rest}")


def _opening(row: Prospect, campaign: Campaign) -> Decimal:
    return price_for(row.views, campaign.min_cpm, campaign.currency)


def _line(row: Prospect, campaign: Campaign) -> str:
    matched = (escape(shortened(row.name, 30)), f"<@{row.creator_id}>" * bool(row.creator_id))
    parts = [f"**Row {row.line}**", " → ".join(filter(None, matched))]
    if row.problem:
        return " · ".join(filter(None, [*parts, f"⚠ {escape(shortened(row.problem, 130))}"]))
    engagement = f"{row.engagement.normalize():f}%" if row.engagement else ""
    figures = [
        f"{row.views:,.0f} views",
        engagement,
        format_money(_opening(row, campaign), campaign.currency),
    ]
    return " · ".join(filter(None, [*parts, *figures]))


def _paging(campaign: Campaign, skip: int, count: int) -> tuple[Button, ...]:
    pages = {"Back": skip - ROWS_PER_PAGE, "More": skip + ROWS_PER_PAGE}
    return tuple(
        Button(label, f"roster.page:{campaign.id}:{at}") for label, at in pages.items() if 0 <= at < count
    )
