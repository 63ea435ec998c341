"""A device's report starts a cycle."""

from typing import Any

from bot.services.call import Call
from bot.services.flows import cycles
from bot.services.habits import battery
from domain.habits.battery import Report


def take_device(call: Call, read: Report) -> dict[str, Any]:
    answer = battery.take_report(call, read)
    cycles.after_device_report(call)
    return answer
