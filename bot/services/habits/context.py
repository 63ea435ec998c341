"""Works out a member's circumstances from their devices, their calendar and their activity."""

from collections.abc import Sequence

from bot.formats.workloads import kinds_by_label
from bot.services.call import Call
from domain.focus.breaks import Break, BreakKind
from domain.focus.days import Day, natural_date
from domain.focus.intervals import Interval
from domain.habits.battery import FRESH_FOR, Report
from domain.habits.context import IDLE, Context, Intent, Power, power_of
from domain.habits.workload import main_workload
from domain.time import QUARTER, quarter_of
from storage.focus import breaks, days, intervals, spans
from storage.habits import devices


def context_now(call: Call) -> str:
    return context_at(call, call.now).name


def context_at(call: Call, at: int) -> Context:
    report = device_in_use(call, at)
    power = power_of(report.on_battery, report.percent) if report else Power.UNKNOWN
    latest = intervals.between(call.db, call.user_id, quarter_of(at) - 2 * QUARTER, at)
    return Context(power, intent_at(call, at), workload_of(latest[-1]) if latest else IDLE)


def workload_of(interval: Interval) -> str:
    return main_workload(interval.uses, kinds_by_label())


def intent_at(call: Call, at: int, day: Day | None = None) -> Intent:
    """`day` is the stored one that holds the instant, where the caller has it."""
    taken = breaks.overlapping(call.db, call.user_id, at, at + 1)
    if any(each.kind is BreakKind.SPRINT for each in taken):
        return Intent.SPRINT
    return Intent.WORK if _in_working_hours(call, at, taken, day) else Intent.OFF


def _in_working_hours(call: Call, at: int, taken: Sequence[Break], day: Day | None) -> bool:
    # Not a sprint's break: that is when the next sprint's length is chosen.
    if any(each.kind is BreakKind.DONE for each in taken):
        return False
    day, member = day or days.last_begun_by(call.db, call.user_id, at), call.member
    if day and at < day.end:
        return not day.rest and day.working_hours.hold(at, day.zone)
    rest = natural_date(member, at).weekday() in member.rest_days
    return not rest and member.working_hours.hold(at, member.zone)


def device_in_use(call: Call, at: int) -> Report | None:
    """The newest fresh report. A phone in a pocket gives way to the computer that is being worked on."""
    since = at - FRESH_FOR
    heard = [device.name for device in devices.of_member(call.db, call.user_id) if device.heard_at >= since]
    reports = [r for name in heard if (r := devices.last_report(call.db, call.user_id, name, since, at))]
    if len(reports) < 2:
        return reports[0] if reports else None
    active = {
        span.content.device.casefold() for span in spans.touching(call.db, call.user_id, at - QUARTER, at)
    }
    return max(reports, key=lambda r: (r.device.casefold() in active, r.cpu_temp is not None, r.at))
