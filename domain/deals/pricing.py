"""From views to a price, and the most that the bot may offer by itself."""

from collections.abc import Sequence
from decimal import Decimal

from domain.deals.campaign import Campaign
from domain.deals.model import Deal
from domain.deals.money import rounded

POSTS_COUNTED = 9
OUTLIER = 3  # times the median
HIGHEST_CEILING = Decimal("1.2")  # times the maximum CPM
_PREMIUMS = ((5, Decimal("0.15")), (3, Decimal("0.08")))  # above this engagement, this share of the maximum


def typical_views(newest_first: Sequence[int]) -> Decimal:
    latest = sorted(newest_first[:POSTS_COUNTED])
    median = Decimal(latest[len(latest) // 2] + latest[(len(latest) - 1) // 2]) / 2
    usual = [views for views in latest if views <= OUTLIER * median]
    return round(Decimal(sum(usual)) / len(usual), 6)


def price(views: Decimal, cpm: Decimal, currency: str) -> Decimal:
    return rounded(views * cpm / 1_000, currency)


def ceiling_cpm(campaign: Campaign, engagement: Decimal | None = None) -> Decimal:
    share = next((share for above, share in _PREMIUMS if (engagement or 0) > above), 0)
    raised = campaign.max_cpm + _savings(campaign) + share * campaign.max_cpm
    return min(raised, HIGHEST_CEILING * campaign.max_cpm)


def ceiling_price(campaign: Campaign, deal: Deal) -> Decimal:
    return max(deal.offer, price(deal.views, ceiling_cpm(campaign, deal.engagement), campaign.currency))


def _savings(campaign: Campaign) -> Decimal:
    """What the agreed deals came in under the maximum, shared among the creators who are still open."""
    tracker = campaign.tracker
    still_open = max(tracker.live, campaign.planned - tracker.agreed, 1)
    return max(Decimal(0), (campaign.max_cpm * tracker.agreed - tracker.cpm_sum) / still_open)
