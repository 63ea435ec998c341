"""How long a source may say nothing before that is worth a word."""

from collections.abc import Sequence

from domain.sources import Source
from domain.time import DAY

# Longer than a weekend. What only reports events is often quiet for good reason.
_USUAL = 3 * DAY
_BY_KIND = {"wakatime": 7 * DAY, "github": 14 * DAY, "channel": 14 * DAY}
_WHILE_ANOTHER_IS_USED = 14 * DAY
GIVEN_UP_AFTER = 14 * DAY


def falls_silent_at(source: Source, own: Sequence[Source]) -> int | None:
    """A desktop rests while its member travels with the laptop, and that is no fault."""
    if not (heard_at := source.heard_at):
        return None
    replaced = any(other.kind is source.kind and (other.heard_at or 0) > heard_at for other in own)
    return heard_at + (_WHILE_ANOTHER_IS_USED if replaced else _BY_KIND.get(source.kind, _USUAL))
