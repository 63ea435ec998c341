"""Whether the bot may say something that it was not asked for."""

from enum import Enum, auto

from domain.members import Member, Updates


class Speech(Enum):
    CARD_EDIT = auto()
    CARD = auto()
    SUMMARY = auto()
    NUDGE = auto()
    REPORT = auto()  # one for each interval
    NOTICE = auto()  # about their own set-up
    ASKED_FOR = auto()  # a reminder, a sprint's end, a room's check-in


_WANTED = {
    Updates.OFF: set(),
    Updates.CARD: {Speech.CARD_EDIT, Speech.CARD, Speech.SUMMARY, Speech.NOTICE},
    Updates.NOTABLE: set(Speech) - {Speech.REPORT},
    Updates.EVERY: set(Speech),
}


def may_speak(member: Member, speech: Speech, now: int, nudges_today: int, hushed_until: int) -> bool:
    """A snooze or serious talk hushes the bot."""
    if speech is Speech.ASKED_FOR:
        return True
    # Discord bans addresses that keep sending what it refuses.
    if member.unreachable or member.just_talk or speech not in _WANTED[member.updates]:
        return False
    if speech is Speech.CARD_EDIT:  # an edit notifies nobody
        return True
    if member.quiet_hours.hold(now, member.zone) or now < hushed_until:
        return False
    return speech is not Speech.NUDGE or nudges_today < member.daily_cap
