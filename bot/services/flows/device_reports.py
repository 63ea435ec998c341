"""Besides the battery, a device's report can show that its tracker has stopped, or that it has travelled."""

from bot.messages.model import Message
from bot.messages.senders import travel as messages
from bot.services import members
from bot.services.call import Call
from bot.services.deliveries import Answer
from bot.services.flows import devices
from bot.services.senders import stopped_tracker, travel
from domain.habits.battery import Report
from domain.sources import Source


def take(call: Call, source: Source, report: Report, zone: str) -> Answer:
    answer = devices.take_device(call, report)
    if answer["accepted"]:
        stopped_tracker.look_later(call, source, report.device)
        travel.offer_zone(call, source.id, report.device, zone)
    return answer


def switch_zone(call: Call, zone: str) -> Message:
    members.change_settings(call, {"zone": zone})
    return messages.switched(zone, call.now)
