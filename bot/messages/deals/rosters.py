"""A roster's preview, and its rows that wait."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from bot.messages.model import YELLOW, Button, Message, Style
from bot.messages.words import counted, plain
from domain.deals import pricing
from domain.deals.campaign import Campaign, Prospect, Stage
from domain.deals.money import written
from domain.text import shortened

A_PAGE = 12
NO_MEMBER = "No member matches."
RESTORED = "The database was restored; check that they have no thread already."
INTERRUPTED = "I was removed from the server before this offer went out."
DISCARDED = Message("The preview is discarded, and no offer went out.")
_LINK = "`/campaign link` gives a waiting row its member, and opens the deal."


def preview(campaign: Campaign, rows: Sequence[Prospect], skip: int) -> Message:
    """Rows with a problem come first."""
    ready = [row for row in rows if not row.problem]
    waiting = sum(row.stage is Stage.PREVIEW for row in rows) - len(ready)
    total = sum((_opening(row, campaign) for row in ready), Decimal(0))
    others = {"without a member": waiting, "left out": len(rows) - len(ready) - waiting}
    counts = [f"**{len(ready):,} ready**", *(f"{count:,} {what}" for what, count in others.items() if count)]
    summary = (
        f"{', '.join(counts)}. "
        f"The opening offers come to {written(total, campaign.currency)}, and the budget has "
        f"{written(campaign.left, campaign.currency)} left."
    )
    if total > campaign.left:
        summary += " **They do not all fit**: I go down the list, and a row that does not fit waits."
    this = f"{campaign.id}:{rows[0].upload}:{rows[0].added_at}"
    label = f"Send {counted(len(ready), 'offer')}" if ready else "Keep the rows"
    buttons = (
        Button(label, f"roster.send:{this}", Style.GOOD, disabled=not (ready or waiting)),
        Button("Discard", f"roster.discard:{this}"),
    )
    shown = sorted(rows, key=lambda row: not row.problem)[skip : skip + A_PAGE]
    return Message(
        "This is a preview: no offer has gone out.",
        title=f"Roster for {plain(campaign.name)}",
        body="\n".join([summary, "", *(_line(row, campaign) for row in shown)]),
        footer="Rows without a member wait, with no clock running and no money reserved." * bool(waiting),
        colour=YELLOW,
        rows=(buttons + _paging(campaign, skip, len(rows)),),
    )


def waiting(campaign: Campaign, rows: Sequence[Prospect], skip: int, stages: Counter[Stage]) -> Message:
    to_go = stages[Stage.QUEUED]
    queued = f"Offers are still to go out for {counted(to_go, 'row')}. " if to_go else ""
    if not rows:
        return Message(f"{queued}No roster row waits for you. Attach a CSV or xlsx file to add creators.")
    paging = _paging(campaign, skip, stages[Stage.WAITING])
    return Message(
        queued + _LINK,
        title=f"Waiting in {plain(campaign.name)}",
        body="\n".join(_line(row, campaign) for row in rows),
        rows=((*paging, Button("Discard all waiting rows", f"roster.clear:{campaign.id}", Style.DANGER)),),
    )


def confirmed(campaign: Campaign, stages: Counter[Stage]) -> Message:
    rest = f" Waiting: {counted(stages[Stage.WAITING], 'row')}. {_LINK}" if stages[Stage.WAITING] else ""
    offers = counted(stages[Stage.QUEUED], "offer")
    return Message(f"I'm sending {offers} for **{plain(campaign.name)}**, as far as the budget goes.{rest}")


def _opening(row: Prospect, campaign: Campaign) -> Decimal:
    return pricing.price(row.views, campaign.min_cpm, campaign.currency)


def _line(row: Prospect, campaign: Campaign) -> str:
    matched = (plain(shortened(row.name, 30)), f"<@{row.creator_id}>" * bool(row.creator_id))
    parts = [f"**Row {row.line}**", " → ".join(filter(None, matched))]
    if row.problem:
        return " · ".join(filter(None, [*parts, f"⚠ {plain(shortened(row.problem, 130))}"]))
    engagement = f"{row.engagement.normalize():f}%" if row.engagement else ""
    figures = [f"{row.views:,.0f} views", engagement, written(_opening(row, campaign), campaign.currency)]
    return " · ".join(filter(None, [*parts, *figures]))


def _paging(campaign: Campaign, skip: int, count: int) -> tuple[Button, ...]:
    pages = {"Back": skip - A_PAGE, "More": skip + A_PAGE}
    return tuple(
        Button(label, f"roster.page:{campaign.id}:{at}") for label, at in pages.items() if 0 <= at < count
    )
