"""Keeps the day's card in step with its scores."""

from bot.messages.focus import days as messages
from bot.messages.focus.voice import Voice
from bot.services.call import Call
from bot.services.speaking import destination_of, speak
from domain.focus.report import Report
from domain.speaking import Speech
from storage import outbox


def update_card(call: Call, report: Report) -> None:
    day = report.day
    slot = f"card:{day.date}"
    if outbox.slot_in_use(call.db, call.user_id, destination_of(call.member), slot):
        speech, due_at = Speech.CARD_EDIT, call.now
    elif report.scored and call.now < day.end:
        speech, due_at = Speech.CARD, day.start  # after a restore, this day may have one already
    else:
        return
    speak(call, speech, messages.card(report, Voice(call.member, call.persona)), due_at, slot=slot)
