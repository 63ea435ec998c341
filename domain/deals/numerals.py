"""Digits with the separators of any country: 1,200.50, 1.200,50, 1 200,50, 1'200 and 1,20,000."""

import re
from decimal import Decimal

SCALES = {
    name: Decimal(10) ** power
    for power, names in {
        3: "k thousand tsd",
        5: "lakh lakhs lac",
        6: "m mm mn mln mio mill million millions",
        7: "crore crores",
        9: "b bn billion",
    }.items()
    for name in names.split()
}

_PLAIN = re.compile(r"(\d{1,24})?(?:[.,](\d{1,24}))?")
_GROUPED = re.compile(
    r"([1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3}){0,6}|[1-9]\d?(?:,\d\d){1,5},\d{3})(?:(?!\2)[.,](\d{1,24}))?"
)


def values_of(digits: str) -> list[Decimal]:
    """None where it is no number, and two for the likes of 1.200: as thousands, then as a fraction."""
    values = []
    if grouped := _GROUPED.fullmatch(digits):
        values.append(Decimal(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or "")))
    if digits and (plain := _PLAIN.fullmatch(digits)):
        values.append(Decimal(f"{plain[1] or 0}.{plain[2] or ''}"))
    return values
