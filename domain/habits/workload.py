"""The main kind of activity in a quarter hour."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from domain.categories.model import Category
from domain.focus.intervals import Use
from domain.habits.context import IDLE

OTHER = "other"
_BY_CATEGORY = {Category.PRODUCTIVE: "productive", Category.DISTRACTING: "distracting"}


def main_workload(uses: Iterable[Use], kinds: Mapping[str, str]) -> str:
    times: dict[str, int] = defaultdict(int)
    for use in uses:
        times[_kind(use, kinds)] += use.time
    return max(sorted(times), key=times.__getitem__, default=IDLE)


def _kind(use: Use, kinds: Mapping[str, str]) -> str:
    kind = kinds.get(use.label, OTHER)
    if kind == "video" and use.category is Category.PRODUCTIVE:
        return "study"  # a lecture
    return _BY_CATEGORY.get(use.category, OTHER) if kind == OTHER else kind
