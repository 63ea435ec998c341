"""Works out where a member stands on the way to a first score."""

from collections.abc import Mapping

from bot.messages import help as messages
from bot.messages.model import Message
from bot.services.call import Call
from domain.refusal import Refusal
from domain.sources import SourceKind
from domain.time import QUARTER, quarter_of
from storage import members, sources
from storage.focus import days, intervals
from storage.nudges import sprints
from storage.rooms import rooms, stays

# What these send proves no minutes.
_NEVER_SCORED = (SourceKind.GITHUB,)
_DAYS_LOOKED_AT = 3


def next_step(call: Call, server_id: int | None = None) -> Message:
    member = members.get(call.db, call.user_id)
    if member is None:
        return messages.FOR_STRANGERS
    if member.just_talk:
        return messages.FOR_TALKERS
    own = [each for each in sources.of_member(call.db, member.id) if each.kind not in _NEVER_SCORED]
    heard = any(source.heard_at for source in own)
    if _has_a_score(call) and (heard or not own):
        return messages.under_way(rooms.of_server(call.db, server_id) if server_id else [], has_source=heard)
    if own and not heard:
        newest = max(own, key=lambda source: source.created_at)
        return messages.waiting_for(newest, loopback=call.installation.loopback)
    if sprint := sprints.running(call.db, member.id):
        return messages.in_a_first_sprint(sprint.end, member.zone)
    if heard or stays.get(call.db, member.id):
        because = "Your activity reaches me." if heard else "Your time in the study room counts."
        return messages.score_is_coming(because, quarter_of(call.now) + QUARTER, member.zone)
    return messages.CHOOSE_A_WAY


def only_discord(call: Call, server_id: int | None) -> Message:
    return messages.only_discord(rooms.of_server(call.db, server_id) if server_id else None)


def topic(call: Call, key: str, commands: Mapping[str, str]) -> Message:
    if key not in messages.TOPICS:
        raise Refusal("That menu is from another version of me. Run `/help` again.")
    member = members.get(call.db, call.user_id)
    return messages.topic_page(key, commands, just_talk=member is not None and member.just_talk)


def _has_a_score(call: Call) -> bool:
    """Somebody with several days of data is no newcomer, whatever the last of them hold."""
    last = days.last_begun_by(call.db, call.user_id, call.now)
    recent = days.newest(call.db, call.user_id, last.date, _DAYS_LOOKED_AT) if last else []
    return len(recent) == _DAYS_LOOKED_AT or any(
        each.score for day in recent for each in intervals.between(call.db, call.user_id, day.start, day.end)
    )
