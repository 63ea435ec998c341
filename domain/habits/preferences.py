"""When a member's choices amount to a preference, and where that applies."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from domain.habits.points import ChoiceContext, context_named, distance
from domain.members import Tone
from domain.time import DAY

OVERRIDES_KEPT = 1_000
PREFERENCES_KEPT = 500
CONTROLS_KEPT = 100
WINDOW = 30 * DAY
ENOUGH_TIMES = 3
ENOUGH_SHARE = 0.6

IN_MINUTES = ("sprint_length", "break_length", "snooze_length", "nudge_gap")
OWN_CONTROLS = (*IN_MINUTES, "tone")
_MAX_MINUTES = 7 * 24 * 60


@dataclass(frozen=True)
class Choice:
    """One choice for a control, beside what was suggested. The values are anything that JSON holds."""

    control: str
    context: str
    at: int
    suggested: Any
    chosen: Any
    serial: int = 0


@dataclass(frozen=True)
class Learned:
    """A preference: the value that a member usually chooses for one control in one context."""

    control: str
    context: str
    value: Any
    confidence: float
    occurrences: int
    chosen_at: int = 0

    @property
    def out_of(self) -> int:
        return round(self.occurrences / self.confidence)


def comparison_key(value: Any) -> str:
    """A key for comparing values. 65 and 65.0 are one value, "65" is another, and true is not 1."""
    whole = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if whole else value, sort_keys=True)


def learn(known: Learned | None, recent: Sequence[Choice]) -> Learned | None:
    """The preference for one control in one context, given its recent choices, oldest first."""
    if not recent:
        return known
    values = [comparison_key(choice.chosen) for choice in recent]

    def as_chosen(value: str) -> Learned | None:
        own = [choice for choice, chosen in zip(recent, values, strict=True) if chosen == value]
        # Going along with every suggestion teaches nothing new.
        if len(own) < ENOUGH_TIMES or not (known or any(comparison_key(c.suggested) != value for c in own)):
            return None
        last = own[-1]
        return Learned(last.control, last.context, last.chosen, len(own) / len(recent), len(own), last.at)

    favourite = as_chosen(Counter(values).most_common(1)[0][0])
    if favourite and favourite.confidence >= ENOUGH_SHARE:
        return favourite
    return known and (as_chosen(comparison_key(known.value)) or known)


def has_changed(before: Learned | None, after: Learned) -> bool:
    return before is None or comparison_key(before.value) != comparison_key(after.value)


def best_match(preferences: Iterable[Learned], present: ChoiceContext) -> Learned | None:
    """The preference for this context, or else for the nearest one that does not contradict it.

    Somebody who chose 50 minutes while coding expects them also after a coffee, when nothing is active.
    """
    ranked = []
    for learned in filter(None, map(_usable, preferences)):
        context = context_named(learned.context)
        if context and (apart := distance(context, present)) is not None:
            ranked.append(((apart, -learned.chosen_at), learned))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _usable(learned: Learned) -> Learned | None:
    """None for a value that the bot cannot use. Other programs may post anything under a control's name."""
    value = learned.value
    if learned.control in IN_MINUTES:
        if isinstance(value, str) and value.isdecimal():
            value = int(value)
        least = 0 if learned.control == "break_length" else 1
        fits = type(value) in (int, float) and least <= value <= _MAX_MINUTES
        return replace(learned, value=round(value)) if fits else None
    return None if learned.control == "tone" and value not in tuple(Tone) else learned


def beyond_caps(preferences: Iterable[Learned]) -> list[Learned]:
    """The preferences to delete. Those chosen longest ago go first, and the bot's own controls last."""
    ranked = sorted(preferences, key=lambda each: (each.control not in OWN_CONTROLS, -each.chosen_at))
    controls = set(list(dict.fromkeys(each.control for each in ranked))[:CONTROLS_KEPT])
    within = [each for each in ranked if each.control in controls]
    return [each for each in ranked if each.control not in controls] + within[PREFERENCES_KEPT:]
