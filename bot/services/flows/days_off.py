"""Somebody who is nudged on their day off says so, once or for every week."""

from dataclasses import replace

from bot.messages.model import Message
from bot.messages.nudges import replies
from bot.services import members
from bot.services.call import Call
from bot.services.focus import announce, calendar
from bot.services.focus.scoring import refold
from domain.focus.days import Day
from domain.refusal import Refusal


def take(call: Call, at: int) -> Message:
    day = _set_rest(call, at, rest=True)
    return replies.day_off(call.member, day, at)


def take_back(call: Call, at: int) -> Message:
    return replies.back_on_duty(_set_rest(call, at, rest=False))


def take_weekly(call: Call, at: int) -> Message:
    on = calendar.day_at(call, at).date
    members.save_settings(call, replace(call.member, rest_days=call.member.rest_days | {on.weekday()}))
    return replies.off_every_week(on)


def _set_rest(call: Call, at: int, *, rest: bool) -> Day:
    day = calendar.today(call)
    if not day.start <= at < day.end:
        raise Refusal("That day is over. `/settings rest_days` names the days that you always have off.")
    report = refold(call, replace(day, rest=rest))
    announce.update_card(call, report)
    return report.day
