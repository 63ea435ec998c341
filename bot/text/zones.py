"""Time zones as people name them."""

import difflib
import functools
import re
import unicodedata
import zoneinfo

from domain.refusal import Refusal
from domain.text import shortened, storable

COMMON = (
    *("America/Los_Angeles", "America/Denver", "America/Chicago", "America/Mexico_City", "America/New_York"),
    *("America/Bogota", "America/Sao_Paulo", "Europe/London", "Europe/Paris", "Europe/Berlin"),
    *("Africa/Lagos", "Europe/Athens", "Africa/Johannesburg", "Europe/Istanbul", "Europe/Moscow"),
    *("Asia/Dubai", "Asia/Karachi", "Asia/Kolkata", "Asia/Jakarta", "Asia/Shanghai"),
    *("Asia/Manila", "Asia/Tokyo", "Asia/Seoul", "Australia/Sydney", "Pacific/Auckland"),
)
# Large cities that the database does not name, under one that shares their time.
_OTHER_CITIES = {
    "America/Los_Angeles": "San Francisco, San Diego, Seattle, Portland, Las Vegas",
    "America/Denver": "Salt Lake City",
    "America/Edmonton": "Calgary",
    "America/Chicago": "Austin, Dallas, Houston, Minneapolis, Nashville, New Orleans",
    "America/New_York": "Atlanta, Boston, Miami, Philadelphia, Pittsburgh, Washington DC",
    "America/Toronto": "Ottawa",
    "America/Sao_Paulo": "Rio de Janeiro, Brasilia",
    "Europe/London": "Edinburgh, Glasgow, Manchester",
    "Europe/Paris": "Lyon, Marseille",
    "Europe/Berlin": "Cologne, Frankfurt, Hamburg, Munich",
    "Europe/Madrid": "Barcelona",
    "Europe/Rome": "Milan",
    "Europe/Zurich": "Geneva",
    "Europe/Warsaw": "Krakow",
    "Europe/Istanbul": "Ankara",
    "Africa/Johannesburg": "Cape Town",
    "Asia/Jerusalem": "Tel Aviv",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Karachi": "Islamabad, Lahore",
    "Asia/Kolkata": "Bangalore, Bengaluru, Chennai, Delhi, New Delhi, Mumbai, Pune",
    "Asia/Ho_Chi_Minh": "Hanoi",
    "Asia/Shanghai": "Beijing, Guangzhou, Shenzhen",
    "Asia/Tokyo": "Kyoto, Osaka",
    "Pacific/Auckland": "Wellington",
}
# The database has these as fixed offsets, which would be an hour off all summer.
_EXCLUDED = {"EST", "MST", "HST", "Factory", "localtime"}


def is_zone(name: str) -> bool:
    return _by_name().get(_normalised(name)) == name


def zone_named(text: str) -> str:
    """Returns the zone of this name or city, or refuses with suggestions."""
    if zone := _by_name().get(_normalised(text)):
        return zone
    known = _by_name()
    close = suggest(text)[:3] or [known[name] for name in difflib.get_close_matches(_normalised(text), known)]
    hint = f"Did you mean {' or '.join(dict.fromkeys(close))}?" if close else "Name a large city near you."
    raise Refusal(
        f'I don\'t know the time zone "{shortened(storable(text), 60)}". {hint} '
        "A name like Europe/Berlin follows daylight saving, which an offset cannot."
    )


def zone_in(text: str) -> str | None:
    """Returns the last zone that a sentence names, preferring the longest name."""
    words = re.findall(r"[\w/+-]+", _normalised(text))
    names = (
        " ".join(words[max(0, end - size) : end]) for end in range(len(words), 0, -1) for size in (3, 2, 1)
    )
    return next((_by_name()[name] for name in names if name in _by_name()), None)


def suggest(typed: str) -> list[str]:
    """Returns zones for autocomplete, the best match first."""
    wanted = _normalised(typed)
    if not wanted:
        return list(COMMON)
    found = {zone for name, zone in _by_name().items() if wanted in name and not zone.startswith("Etc/")}
    ranked = sorted(
        found,
        key=lambda zone: (
            not _normalised(zone.rpartition("/")[2]).startswith(wanted),
            zone not in COMMON,
            zone,
        ),
    )
    return ranked[:25]


def _normalised(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[\s_]+", " ", letters).strip().lower()


@functools.cache
def _by_name() -> dict[str, str]:
    """Each zone under its full name and its city."""
    zones = sorted(zoneinfo.available_timezones() - _EXCLUDED)
    cities = {_normalised(zone.rpartition("/")[2]): zone for zone in zones if not zone.startswith("Etc/")}
    others = {_normalised(city): zone for zone, named in _OTHER_CITIES.items() for city in named.split(",")}
    return others | cities | {_normalised(zone): zone for zone in zones}
