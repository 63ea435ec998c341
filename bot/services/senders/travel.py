"""Offers the time zone that a member's device has moved to. Only the member changes it."""

from dataclasses import replace

from bot.messages.senders import travel as messages
from bot.services.call import Call
from bot.services.speaking import speak
from domain.speaking import Speech
from domain.time import local
from storage import sources


def offer_zone(call: Call, source_id: str, device: str, zone: str) -> None:
    """Not twice running for one zone, so a computer that keeps another time on purpose costs one message."""
    member = call.member
    if not zone or local(call.now, zone).utcoffset() == local(call.now, member.zone).utcoffset():
        return
    if zone == sources.offered_zone(call.db, source_id):
        return
    abroad = replace(call)
    abroad.member = replace(member, zone=zone)  # quiet hours go by the clock that they now live by
    if speak(abroad, Speech.NOTICE, messages.offer(member, device, zone, call.now), call.now):
        sources.note_offered_zone(call.db, source_id, zone)
