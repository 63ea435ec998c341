"""The consistency report: what the log says that the mood, and the voice, really did."""

import re
import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from domain.chat.turns import Turn
from domain.mood.course import consistency
from domain.mood.model import Entry, MoodRules
from domain.time import MINUTE

_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf\u2b50]")


def mood_report(
    entries: Iterable[Entry], turns: Iterable[Turn], until: int, rules: MoodRules
) -> dict[str, Any]:
    found = consistency(entries, until, rules)
    nominal = {str(event): effect for event, effect in rules.events.items()}
    return {
        "events": {
            event: {
                "fired": count,
                "mean_effect": found.mean_effect(event),
                "nominal_effect": nominal.get(event),
            }
            for event, count in found.fired.most_common()
        },
        "minutes_at_bounds": {
            emotion: round(time / MINUTE) for emotion, time in found.time_at_bounds.items()
        },
        "voice": _voice(turns),
    }


def _voice(turns: Iterable[Turn]) -> dict[str, Any]:
    """Length and emoji are the two parts of the voice that can be counted in a reply."""
    measured = [
        (
            turn.delivery.most_words,
            len(turn.reply.split()),
            turn.delivery.emoji,
            bool(_EMOJI.search(turn.reply)),
        )
        for turn in turns
        if turn.delivery and turn.reply  # not every reply is kept
    ]
    if not measured:
        return {"replies": 0}
    ceilings, lengths, wanted, shown = zip(*measured, strict=True)
    return {
        "replies": len(measured),
        "share_within_length_ceiling": round(statistics.fmean(n <= most for most, n, _, _ in measured), 3),
        "correlation_of_length_with_its_ceiling": _correlation(ceilings, lengths),
        "mean_emoji_level": round(statistics.fmean(wanted), 3),
        "share_with_emoji": round(statistics.fmean(shown), 3),
        "correlation_of_emoji_with_its_level": _correlation(wanted, shown),
    }


def _correlation(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    try:
        return round(statistics.correlation(xs, ys), 3)
    except statistics.StatisticsError:  # too few replies, or one of the two never varied
        return None
