"""An insight in words, with its evidence and the dates that it is from."""

from datetime import date

from bot.formats import typed
from bot.messages import words
from domain.time import MINUTE
from domain.world.history import WEEKDAYS
from domain.world.insights import KINDS, Evidence

_CLAIMS = {
    "Best hours": "Your best hours are {hours}",
    "Weakest hours": "Your weakest hours are {hours}",
    "Best weekday": "You focus longest on {weekday}s",
    "Lightest weekday": "{weekday}s are your lightest days",
    "Quick starter": "Your first half hour beats the rest of your day",
    "Slow starter": "Your first half hour is a warm-up",
    "Fresh after a break": "You score higher in the half hour after a break",
    "Slow after a break": "You score lower in the half hour after a break",
    "Long stretches fade": "You score lower after 90 minutes without a break",
}
NONE_YET = "No insight yet: that takes a pattern which holds day after day, usually for two or three weeks."


def two_hours(first: int) -> str:
    return f"{first:02}:00 to {(first + 2) % 24:02}:00"


def short_date(on: date) -> str:
    return f"{on.day} {on:%b %Y}"


def stated(name: str, found: Evidence) -> str:
    number, sign = found.part.number, KINDS[name][1]
    claim = _CLAIMS[name].format(hours=two_hours(number), weekday=typed.WEEKDAYS[number % 7].title())
    if found.part in WEEKDAYS:
        inside, outside = (words.duration(round(mean * MINUTE)) for mean in (found.inside, found.outside))
        figures = f"{inside} focused on average, against {outside} on the days around them"
    else:
        figures = (
            f"mean {found.inside:.1f} over {found.count:,} quarter hours, against "
            f"{found.outside:.1f} for the rest"
        )
    agreeing = sum(sign * gap > 0 for gap in found.gaps)
    return (
        f"{claim}: {figures}. It held on {agreeing} of {len(found.gaps)} days, "
        f"{short_date(found.first)} to {short_date(found.last)}."
    )
