"""Keeps the day's card in step with its scores."""

from bot.messages.focus import days as messages
from bot.messages.focus.voice import Voice
from bot.services.call import Call
from bot.services.speaking import destination_of, speak
from domain.focus.days import Day
from domain.focus.report import Report
from domain.speaking import Speech
from storage import outbox


def update_card(call: Call, report: Report) -> None:
    (edit_card if has_card(call, report.day) else post_card)(call, report)


def has_card(call: Call, day: Day) -> bool:
    return outbox.slot_in_use(call.db, call.user_id, destination_of(call.member), _slot(day))


def post_card(call: Call, report: Report) -> None:
    if report.scored and call.now < report.day.end:
        _show(call, report, Speech.CARD, report.day.start)  # after a restore, this day may have one already


def edit_card(call: Call, report: Report) -> None:
    _show(call, report, Speech.CARD_EDIT, call.now)


def _show(call: Call, report: Report, speech: Speech, due_at: int) -> None:
    card = messages.card(report, Voice(call.member, call.persona))
    speak(call, speech, card, due_at, slot=_slot(report.day))


def _slot(day: Day) -> str:
    return f"card:{day.date}"
