"""What is due when nobody writes."""

from enum import Enum, auto

from domain.deals.campaign import Campaign
from domain.deals.model import Deal
from domain.deals.states import CREATORS_TURN, State
from domain.time import HOUR

REMIND_AFTER = 48 * HOUR
STALE_AFTER = 96 * HOUR


class Due(Enum):
    REMIND_CREATOR = auto()
    GO_STALE = auto()
    REMIND_MANAGERS = auto()


def next_at(deal: Deal, campaign: Campaign) -> int | None:
    """None where no clock runs."""
    if deal.state is State.ESCALATED:
        return deal.quiet_since + REMIND_AFTER
    if deal.state not in CREATORS_TURN or deal.thread_id is None:
        return None
    return _since(deal, campaign) + (STALE_AFTER if deal.reminded else REMIND_AFTER)


def due(deal: Deal, campaign: Campaign, now: int) -> Due | None:
    at = next_at(deal, campaign)
    if at is None or now < at:
        return None
    if deal.state is State.ESCALATED:
        return Due.REMIND_MANAGERS
    return Due.GO_STALE if now >= _since(deal, campaign) + STALE_AFTER else Due.REMIND_CREATOR


def _since(deal: Deal, campaign: Campaign) -> int:
    return max(deal.quiet_since, campaign.resumed_at)
