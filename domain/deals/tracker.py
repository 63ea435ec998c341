"""A campaign's running totals. They are always the sum of its deals' shares."""

from dataclasses import dataclass
from decimal import Decimal

from domain.deals.model import Deal

# A fixed number of places, so that taking a deal out again leaves exactly what was there before.
_CPM_PLACES = Decimal("1e-9")


@dataclass(frozen=True, slots=True)
class Tracker:
    deals: int = 0
    live: int = 0
    agreed: int = 0
    spent: Decimal = Decimal(0)
    reserved: Decimal = Decimal(0)
    cpm_sum: Decimal = Decimal(0)

    @property
    def mean_cpm(self) -> Decimal | None:
        return self.cpm_sum / self.agreed if self.agreed else None

    def after(self, old: Deal | None, new: Deal) -> "Tracker":
        gone, come = _share(old) if old else Tracker(), _share(new)
        return Tracker(*(getattr(self, n) - getattr(gone, n) + getattr(come, n) for n in self.__slots__))


def cpm_of(price: Decimal, views: Decimal) -> Decimal:
    return (price * 1_000 / views).quantize(_CPM_PLACES)


def _share(deal: Deal) -> Tracker:
    if deal.live:
        return Tracker(deals=1, live=1, reserved=deal.offer if deal.reserved else Decimal(0))
    if deal.stands:
        return Tracker(deals=1, agreed=1, spent=deal.offer, cpm_sum=cpm_of(deal.offer, deal.views))
    return Tracker(deals=1)
