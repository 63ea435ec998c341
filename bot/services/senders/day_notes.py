"""What a day's summary says of GitHub and of notes."""

from bot.messages.model import Field
from bot.messages.senders import day_notes as messages
from bot.services.call import Call
from domain.focus.days import Day
from domain.focus.spans import Kind
from storage.senders import notes


def fields_for(call: Call, day: Day, *, asked: bool = False) -> tuple[Field, ...]:
    """Unasked, a member whose messages go to a shared channel gets the counts alone."""
    bounds = (call.db, call.user_id, day.start, day.end)
    with_text = asked or call.member.channel_id is None
    counts, fields = notes.counts(*bounds), []
    if counts.keys() - {Kind.NOTE}:
        named = notes.busiest_repositories(*bounds, messages.REPOSITORIES_SHOWN) if with_text else []
        fields.append(messages.github(counts, named))
    if Kind.NOTE in counts:
        shown = notes.newest(*bounds, messages.NOTES_SHOWN) if with_text else []
        fields.append(messages.notes(counts[Kind.NOTE], shown, day.zone))
    return tuple(fields)
