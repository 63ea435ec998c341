"""What a member can look at: their habits, their batteries and their totals."""

from datetime import date

from bot.messages.habits import battery, hours, status
from bot.messages.model import Message
from bot.services.call import Call
from domain.focus.days import ONE_DAY
from domain.habits.outlook import FITTED_TO, Outlook, profile_of
from domain.habits.points import Point
from domain.habits.totals import uptime_since
from domain.time import QUARTER
from storage import members, tables
from storage.focus import days
from storage.habits import devices, overrides, points, preferences, totals


def show_habits(call: Call) -> Message:
    """Fitted afresh, so that the words agree with the picture."""
    owner = (call.db, call.member.id)
    newest = points.newest(*owner, FITTED_TO)
    outlook = Outlook(profile_of(_unscored_on_rest_days(call, newest)), call.member.zone)
    learned = preferences.of_member(*owner)
    return hours.habits(
        outlook,
        newest,
        points.count(*owner),
        learned,
        overrides.count(*owner),
        call.now,
        call.member.day_start,
    )


def _unscored_on_rest_days(call: Call, newest: list[Point]) -> list[Point]:
    """A Sunday morning's game says nothing about how well they work in the morning."""
    if not newest:
        return []
    first, last = (date.fromordinal(point.day) for point in (newest[0], newest[-1]))
    stored = days.between(call.db, call.user_id, first - ONE_DAY, last + ONE_DAY)
    resting = {start for day in stored if day.rest for start in range(day.start, day.end, QUARTER)}
    return [point._replace(score=None) if point.start in resting else point for point in newest]


def show_battery(call: Call) -> Message:
    owner = (call.db, call.member.id)
    heard = [
        reports for device in devices.of_member(*owner) if (reports := devices.reports(*owner, device.name))
    ]
    return battery.batteries(heard, call.member.zone, call.now) if heard else battery.NO_DEVICE


def show_status(call: Call, running_for: int) -> Message:
    """Shows only uptime that has been saved, which a kill cannot take back."""
    owner = (call.db, call.user_id)
    if not members.exists(*owner):
        return status.of_stranger(uptime_since(totals.runs(call.db), 0), running_for)
    size = sum(size for _, size in tables.sizes(*owner).values())
    stored = status.Stored(points.count(*owner), preferences.count(*owner), overrides.count(*owner), size)
    return status.of_member(totals.of_member(call.db, call.member), stored, call.member.zone, running_for)
