"""Who may manage deals, and finding what they name. Nothing is found outside their own server."""

from dataclasses import dataclass

from bot.services.call import Call
from domain.deals.campaign import Campaign, Setup
from domain.deals.model import Deal
from domain.refusal import NotAllowed, Refusal
from domain.text import shortened
from storage.deals import campaigns, deals, setups

GONE = "That deal or campaign no longer exists here."


@dataclass(frozen=True)
class Asker:
    """What Discord says of the person behind an interaction."""

    server_id: int
    channel_id: int = 0
    roles: frozenset[int] = frozenset()
    runs_server: bool = False

    def manages(self, setup: Setup) -> bool:
        return self.runs_server or setup.managers_id in self.roles


def as_manager(call: Call, asker: Asker) -> Setup:
    setup = setups.get(call.db, asker.server_id)
    if setup is None:
        raise NotAllowed(
            "Deals are off here. Somebody with Manage Server can turn them on with `/server deals`."
        )
    if not asker.manages(setup):
        raise NotAllowed("Only this server's deal managers can do that.")
    return setup


def campaign_named(call: Call, asker: Asker, name: str) -> Campaign:
    as_manager(call, asker)
    if campaign := campaigns.named(call.db, asker.server_id, name):
        return campaign
    raise Refusal(f'There is no campaign called "{shortened(name, 80)}". `/campaign show` lists them.')


def campaign_with(call: Call, asker: Asker, campaign_id: str) -> Campaign:
    as_manager(call, asker)
    campaign = campaigns.get(call.db, campaign_id)
    if campaign is None or campaign.server_id != asker.server_id:
        raise Refusal(GONE)
    return campaign


@dataclass(frozen=True)
class Card:
    """The deal that a button belongs to, and the escalation where that matters."""

    deal_id: str
    escalation: str | None = None


def deal_meant(call: Call, asker: Asker, which: Card | str) -> Deal:
    """Text is a deal's number as typed; without any, the deal of the thread that they are in."""
    as_manager(call, asker)
    if isinstance(which, Card):
        return _on_card(call, asker, which)
    number = which.strip().removeprefix("#")
    if not number:
        deal = deals.in_thread(call.db, asker.channel_id)
    elif number.isdecimal() and len(number) < 16:
        deal = deals.numbered(call.db, asker.server_id, int(number))
    else:
        deal = None
    if deal is None or deal.server_id != asker.server_id:
        wrong = f'There is no deal "{shortened(which, 40)}".' if number else "This is not a deal's thread."
        raise Refusal(f"{wrong} Give a number from `/deal list`.")
    return deal


def _on_card(call: Call, asker: Asker, card: Card) -> Deal:
    deal = deals.get(call.db, card.deal_id)
    if deal is None or deal.server_id != asker.server_id:
        raise Refusal(GONE)
    if card.escalation is not None and (deal.ground is None or card.escalation != str(deal.escalations)):
        raise Refusal(
            f"Deal {deal.number} has moved on since that message. `/deal show` has where it stands."
        )
    return deal
