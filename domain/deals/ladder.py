"""How far the bot moves for an ask. This is the only place where it decides on a price."""

from dataclasses import dataclass
from decimal import Decimal

from domain.deals.model import Deal, Ground
from domain.deals.money import rounded

STEPS = tuple(map(Decimal, ("0.40", "0.65", "0.80", "0.92", "1")))  # of the way from opening to ceiling
MOST_ROUNDS = 5
FAR_TOO_HIGH = Decimal("1.5")  # times the ceiling


@dataclass(frozen=True, slots=True)
class Counter:
    price: Decimal
    step: int
    uses_round: bool = True


def answer(deal: Deal, ask: Decimal, ceiling: Decimal, currency: str) -> Counter | Ground:
    """The deal is as it was before this ask."""
    if ask <= deal.offer:
        return Counter(deal.offer, deal.step, uses_round=False)
    if ask > FAR_TOO_HIGH * ceiling:
        return Ground.HIGH_ASK
    if deal.round >= MOST_ROUNDS:
        return Ground.OUT_OF_ROUNDS
    if deal.lowest_ask is not None and ask >= deal.lowest_ask:
        return Counter(deal.offer, deal.step)

    rungs = [rounded(deal.opening + share * (ceiling - deal.opening), currency) for share in STEPS]
    # A manager's price, or a ceiling that has come down, can leave steps behind us.
    step = next((n for n in range(deal.step, len(rungs)) if rungs[n] > deal.offer), len(rungs) - 1)
    price = min(ask, rungs[step])
    if ask > rungs[step] and deal.lowest_ask is not None:
        price = min(price, deal.offer + deal.lowest_ask - ask)
    return Counter(price, step + (price == rungs[step]))
