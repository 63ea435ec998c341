"""How long a source may say nothing before that is worth a word."""

from domain.sources import Source
from domain.time import DAY

# Longer than a weekend. What only reports events is often quiet for good reason.
_USUAL = 3 * DAY
_BY_KIND = {"wakatime": 7 * DAY, "github": 14 * DAY, "channel": 14 * DAY}
GIVEN_UP_AFTER = 14 * DAY


def falls_silent_at(source: Source) -> int | None:
    return source.heard_at and source.heard_at + _BY_KIND.get(source.kind, _USUAL)
