"""The total price that one figure stands for, or None where that would be a guess."""

from decimal import Decimal

from domain.deals.meaning import Table
from domain.deals.reading.mentions import Basis, Mention, Stance
from domain.deals.reading.tokens import Figure, Unit

CUED = (Stance.INSISTED, Stance.FINAL, Stance.ASKED)
# As multiples of our offer. The less a figure looks like a price, the nearer it must be.
_BARE = (Decimal("0.5"), Decimal(10))
_CUED_OR_MARKED = (Decimal("0.25"), Decimal(100))
_CUED_AND_MARKED = (Decimal("0.1"), Decimal(10**6))
_SHORTHAND = (Decimal(1), Decimal(3))
_LARGEST_LOOSE_RISE = Decimal("0.6")


def total_of(mention: Mention, table: Table, pieces: int | None, theirs: Decimal | None) -> Decimal | None:
    """`pieces` is what "each" counts, and `theirs` the price that a discount comes off."""
    if not (values := mention.figure.values) or not values[0]:
        return None
    if mention.figure.unit is Unit.TIMES:
        return table.our_offer * values[0] if 1 < values[0] <= 10 else None
    if mention.figure.unit is Unit.PERCENT:
        return _by_percent(mention.basis, values[-1] / 100, table.our_offer, theirs)
    totals = (_by_basis(mention, value, table, pieces, theirs) for value in values)
    # Of the two readings of 95.500, the one nearer our offer is meant.
    return min(
        filter(None, totals), key=lambda total: abs(total - table.our_offer) / total.sqrt(), default=None
    )


def fits_only_as_cpm(figure: Figure, table: Table) -> bool:
    value, ours = figure.values[0], table.our_offer
    return bool(_within(value * table.views / 1000, ours, _BARE)) and not _within(value, ours, _BARE)


def _by_percent(basis: Basis, share: Decimal, ours: Decimal, theirs: Decimal | None) -> Decimal | None:
    if basis in (Basis.MORE, Basis.PERHAPS_MORE) and share <= 10:
        return ours * (1 + share)
    if basis is Basis.SHARE and 1 < share <= 10:
        return ours * share
    return theirs * (1 - share) if basis is Basis.LESS and theirs and share < 1 else None


def _by_basis(
    mention: Mention, value: Decimal, table: Table, pieces: int | None, theirs: Decimal | None
) -> Decimal | None:
    ours = table.our_offer
    match mention.basis:
        case Basis.CPM:
            return _within(value * table.views / 1000, ours, _CUED_OR_MARKED)
        case Basis.MORE_CPM:
            return ours + value * table.views / 1000
        case Basis.PER_VIEW:
            return _within(value * table.views, ours, _CUED_OR_MARKED)
        case Basis.PER_OTHER | Basis.SHARE:
            return None
        case Basis.LESS:
            return theirs - value if theirs and theirs / 200 <= value <= theirs - ours / 2 else None
        case Basis.MORE:
            return ours + value if value >= ours / 200 and (value >= 5 or ours < 100) else None
        case Basis.PERHAPS_MORE if value <= ours:
            return ours + value if ours / 100 <= value <= ours * _LARGEST_LOOSE_RISE else None
        case Basis.EACH:
            bounds = _CUED_OR_MARKED if mention.figure.currencies else _BARE
            return _within(value * pieces, ours, bounds) if pieces else None
    return _outright(mention, value, table)


def _outright(mention: Mention, value: Decimal, table: Table) -> Decimal | None:
    is_cued, is_marked = mention.stance in CUED, bool(mention.figure.currencies)
    bounds = (_BARE, _CUED_OR_MARKED, _CUED_AND_MARKED)[is_cued + is_marked]
    if total := _within(value, table.our_offer, bounds):
        return total
    # "Make it 1.5" is 1,500 and "make it 12" is 1,200, unless the figure could as well be a CPM.
    could_be_cpm = _within(value * table.views / 1000, table.our_offer, _SHORTHAND)
    if could_be_cpm or mention.figure.is_scaled or not (is_cued or (value % 1 and value < 10)):
        return None
    scales = (1000,) if is_marked or value < 11 else (100, 1000)
    return next((value * n for n in scales if _within(value * n, table.our_offer, _SHORTHAND)), None)


def _within(total: Decimal, ours: Decimal, bounds: tuple[Decimal, Decimal]) -> Decimal | None:
    return total if ours * bounds[0] <= total <= ours * bounds[1] else None
