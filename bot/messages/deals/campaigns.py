"""What a manager is shown of campaigns. Only they see it."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from bot.messages.deals.deals import STATES
from bot.messages.deals.offers import UNSET
from bot.messages.model import GREEN, RED, Button, Field, Message, Picture, Style
from bot.messages.words import counted, plain
from domain.deals import pricing
from domain.deals.campaign import Campaign, Setup, Status
from domain.deals.money import written
from domain.deals.states import State

A_PAGE = 15


def _settings(campaign: Campaign) -> tuple[Field, ...]:
    currency = campaign.currency
    short = {
        "Budget": written(campaign.budget, currency),
        "CPM": f"{written(campaign.min_cpm, currency)} to {written(campaign.max_cpm, currency)}",
        "Counters": "Each waits for approval" if campaign.approve else "Sent without asking",
        "Client": plain(campaign.client),
        "Platform": plain(campaign.platform),
        "Creators planned": f"{campaign.planned:,}" if campaign.planned else "",
        "Deliverables": plain(campaign.deliverables),
        "Due": plain(campaign.due) or UNSET,
        "Payment terms": plain(campaign.terms) or UNSET,
    }
    return tuple(Field(name, value, inline=True) for name, value in short.items() if value)


def saved(campaign: Campaign, *, new: bool) -> Message:
    return Message(
        "Created. `/deal open` makes one offer, and `/campaign roster` takes a spreadsheet of creators."
        if new
        else "Saved. Deals that are open keep their deliverables, due date and payment terms.",
        title=plain(campaign.name),
        body=plain(campaign.brief),
        fields=_settings(campaign),
        colour=GREEN,
    )


def trouble(setup: Setup, stuck: int) -> tuple[Field, ...]:
    lines = [f"I can't make threads in <#{setup.channel_id}>."] * setup.blocked
    lines += [f"Discord has not taken {counted(stuck, 'message')} of mine yet."] * bool(stuck)
    if not lines:
        return ()
    return (Field("Needs mending", f"{' '.join(lines)} `/server deals` checks my permissions."),)


def dashboard(campaign: Campaign, states: Counter[State], waiting: int, troubles: Sequence[Field]) -> Message:
    tracker, currency = campaign.tracker, campaign.currency
    money = {"spent": tracker.spent, "reserved": tracker.reserved, "left": campaign.left}
    rates = {
        "min": campaign.min_cpm,
        "max": campaign.max_cpm,
        "ceiling": None if campaign.status is Status.CLOSED else pricing.ceiling_cpm(campaign),
        "mean": tracker.mean_cpm,
    }

    def drawn(amount: Decimal) -> list[float | str]:
        return [float(amount), written(amount, currency)]

    mean = written(tracker.mean_cpm, currency) if tracker.mean_cpm else "none yet"
    summary = " · ".join(f"{name.title()} {written(amount, currency)}" for name, amount in money.items())
    counts = {STATES[state].capitalize(): states[state] for state in State} | {
        "Agreed": tracker.agreed,
        "Voided": states[State.AGREED] - tracker.agreed,
        "Roster rows waiting": waiting,
    }
    deals = [f"{name}: {count:,}" for name, count in counts.items() if count]
    ceiling = ""
    if top := rates["ceiling"]:
        ceiling = f" My ceiling is now a CPM of {written(top, currency)}, before any premium for engagement."
    chart = {
        "kind": "campaign",
        "version": 1,
        "title": campaign.name,
        "budget": written(campaign.budget, currency),
        "money": {name: drawn(amount) for name, amount in money.items()},
        "cpm": {name: drawn(rate) for name, rate in rates.items() if rate},
    }
    return Message(
        title=f"{plain(campaign.name)}: {campaign.status}",
        body=f"**{summary}**\nMean CPM: {mean}.{ceiling}\n{' · '.join(deals) or 'No deals yet.'}",
        fields=(*troubles, *_settings(campaign)),
        picture=Picture(chart, f"{summary}. Mean CPM: {mean}."),
    )


def listing(campaigns: Sequence[Campaign], skip: int) -> Message:
    if not campaigns:
        return Message("There is no campaign yet. `/campaign create` makes one.")
    lines = [
        f"**{plain(each.name)}** · {each.status} · {each.tracker.agreed:,} agreed, "
        f"{each.tracker.live:,} live · "
        f"{written(each.left, each.currency)} left"
        for each in campaigns[skip : skip + A_PAGE]
    ]
    more = ((Button("Older", f"campaign.list:{skip + A_PAGE}"),),) if skip + A_PAGE < len(campaigns) else ()
    return Message(title="Campaigns, newest first", body="\n".join(lines), rows=more)


def status_changed(campaign: Campaign) -> Message:
    what = {
        Status.OPEN: "is running again. I'm answering the asks that came meanwhile.",
        Status.PAUSED: "is paused: I open no deals, make no counters and send no reminders. Offers that "
        "are out can still be accepted. `/campaign resume` ends the pause.",
        Status.CLOSED: "is closed. Its agreements stay, and any other offer is withdrawn.",
    }
    return Message(f"**{plain(campaign.name)}** {what[campaign.status]}")


def confirm_closing(campaign: Campaign) -> Message:
    return Message(
        title=f"Close {plain(campaign.name)}?",
        body=(
            f"This ends {counted(campaign.tracker.live, 'live deal')}, and I tell each creator. "
            "It cannot be undone."
        ),
        colour=RED,
        rows=((Button("Close the campaign", f"campaign.close:{campaign.id}", Style.DANGER),),),
    )


def confirm_deleting(campaign: Campaign) -> Message:
    return Message(
        title=f"Delete {plain(campaign.name)}?",
        body=(
            f"This removes {counted(campaign.tracker.deals, 'deal')} with the audit trail, and "
            "cannot be undone. "
            "`/campaign export` gives you a copy first. Threads stay in Discord."
        ),
        colour=RED,
        rows=((Button("Delete the campaign", f"campaign.delete:{campaign.id}", Style.DANGER),),),
    )


def deleted(campaign: Campaign) -> Message:
    return Message(f"**{plain(campaign.name)}** is deleted.")


EXPORTED = Message(
    "Here are the campaign's deals and their audit trail. Each CSV file opens in a spreadsheet."
)
