"""What a manager is shown of deals. Only they see it."""

from collections.abc import Sequence

from bot.messages.deals import cards, offers
from bot.messages.model import Button, Field, Message
from bot.messages.words import plain
from domain.deals import ladder, pricing
from domain.deals.campaign import Campaign, Setup
from domain.deals.model import Deal, Entry, Happening, Party
from domain.deals.money import written
from domain.deals.states import State
from domain.deals.tracker import cpm_of
from domain.text import shortened
from domain.time import SECOND

A_PAGE = 10
STATES = {
    State.INITIAL_OFFER: "waiting for its thread",
    State.AWAITING_REPLY: "offer sent",
    State.COUNTER_RECEIVED: "reply received",
    State.COUNTER_SENT: "counter sent",
    State.ESCALATED: "with the managers",
    State.STALE: "stale",
    State.AGREED: "agreed",
    State.REJECTED: "rejected",
}


def state_of(deal: Deal) -> str:
    return "agreed, then voided" if deal.voided else STATES[deal.state]


def opened(deal: Deal, campaign: Campaign, setup: Setup) -> Message:
    thread = (
        f"It waits, because I can't make threads in <#{setup.channel_id}>; `/server deals` "
        "says what is missing."
        if setup.blocked
        else f"I'm sending it in a private thread under <#{setup.channel_id}>."
    )
    return Message(
        f"Deal {deal.number} is open: {written(deal.offer, campaign.currency)} for {deal.views:,.0f} views, "
        f"to <@{deal.creator_id}>. {thread}"
    )


def done(deal: Deal, what: str) -> Message:
    thread = f" <#{deal.thread_id}>" if deal.thread_id else ""
    return Message(f"Deal {deal.number}: {what}{thread}")


def listing(rows: Sequence[tuple[Deal, Campaign]], next_page: str, trouble: Sequence[Field]) -> Message:
    if not rows:
        return Message("No deal fits. `/deal open` or `/campaign roster` starts one.")
    lines = [
        f"**{deal.number}.** {plain(deal.creator_name) or 'An erased creator'} · "
        f"{plain(shortened(campaign.name, 30))} · {written(deal.offer, campaign.currency)} · {state_of(deal)}"
        + (f" · <#{deal.thread_id}>" if deal.thread_id else "")
        for deal, campaign in rows
    ]
    return Message(
        title="Deals, newest first",
        body="\n".join(lines),
        fields=tuple(trouble),
        rows=((Button("Older", next_page),),) if next_page else (),
    )


def details(deal: Deal, campaign: Campaign, entries: Sequence[Entry]) -> Message:
    currency, engagement = campaign.currency, f", {deal.engagement:f}% engaged" if deal.engagement else ""
    figures = {
        "Creator": f"<@{deal.creator_id}>" if deal.creator_id else "",
        "Views": f"{deal.views:,.0f}{engagement}",
        "CPM": written(cpm_of(deal.offer, deal.views), currency),
        "Counters": f"{deal.round} of {ladder.MOST_ROUNDS}",
        "My ceiling": written(pricing.ceiling_price(campaign, deal), currency) if deal.live else "",
        "Left in the budget": written(campaign.left, currency),
    }
    ground = f"**{cards.GROUNDS[deal.ground]}**\n" if deal.ground else ""
    history = "\n".join(_line(entry, currency) for entry in entries if not _says_nothing_new(entry))
    earlier = entries[0].position - 1 if entries else 0
    paging = ((Button("Earlier", f"deal.show:{deal.id}:{earlier}"),),) if earlier else ()
    return Message(
        title=f"Deal {deal.number}: {state_of(deal)}",
        body=f"{cards.heading(deal, campaign)}\n{ground}\n{history}",
        fields=(
            *cards.standing(deal, campaign),
            *(Field(name, value, inline=True) for name, value in figures.items() if value),
            *offers.terms_of(deal),
        ),
        footer="/campaign export has every entry in full.",
        rows=((cards.decisions(deal, campaign),) if deal.ground else ()) + paging,
    )


def _says_nothing_new(entry: Entry) -> bool:
    """The entries around it say the same."""
    only_passed = entry.to_state is State.COUNTER_RECEIVED and not entry.amount
    return only_passed or (entry.party is Party.BOT and entry.kind == Happening.SAID)


def _line(entry: Entry, currency: str) -> str:
    who = f"<@{entry.manager_id}>" if entry.manager_id else entry.party.title()
    what = f"→ **{STATES[entry.to_state]}**" if entry.to_state else entry.kind
    if entry.to_state is State.COUNTER_RECEIVED:
        what = "**asked for**"
    parts = (
        written(entry.amount, currency) if entry.amount else "",
        entry.reason.replace("_", " "),
        plain(shortened(entry.words, 70)),
    )
    return " · ".join(filter(None, [f"<t:{entry.at // SECOND}:R> {who} {what}", *parts]))
