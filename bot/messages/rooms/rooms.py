"""What is said of study rooms."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Message, Style
from domain.rooms.stays import Stay
from domain.time import MINUTE

_HERE = ((Button("I'm still here", "room.check_in", Style.GOOD),),)
_RULE = "except while your computer or phone reports something else"
_WORTH_A_BREAK = 90 * MINUTE

NOT_IN_A_ROOM = Message(
    f"You aren't in a study room. Time in one counts as focus, {_RULE}. A server's managers name "
    "its rooms with `/server rooms`."
)
TURNED_ON = Message(f"Your time in study rooms counts as focus, {_RULE}.")
TURNED_OFF = Message("Your time in study rooms does not count. `/focus room counts:True` turns it on.")
NOT_COLLECTING = Message(
    "Collection is paused, so no room time is stored. `/data privacy` turns it on again."
)
NO_METER = Message(
    "You chose to just talk, so room time does not count. `/settings just_talk:False` ends that."
)


def welcome(stay: Stay) -> Message:
    return Message(
        f"📚 <#{stay.channel_id}> is a study room, so your time in it counts as focus, {_RULE}. Check in "
        "every two hours: I'll send a button, and `/focus room` works too.",
        rows=((Button("Don't count my room time", "room.off"),),),
    )


def check_in(stay: Stay, zone: str, now: int) -> Message:
    if now < stay.runs_out_at:
        state = (
            f"Your time there stops counting at {words.clock_time(stay.runs_out_at, zone)} "
            "unless you check in."
        )
    else:
        when = words.moment(stay.runs_out_at, zone, now)
        state = f"Your time there stopped counting at {when}. Check in, and it counts again."
    return Message(f"📚 Still studying in <#{stay.channel_id}>? {state}", rows=_HERE)


def check_in_in_the_room(stay: Stay) -> Message:
    return Message(
        f"📚 <@{stay.member_id}>, I can't message you. Still studying? Press this, or use `/focus room`, "
        "so that your time here goes on counting.",
        rows=_HERE,
        ping_users=(stay.member_id,),
    )


def checked_in(before: Stay, after: Stay, zone: str, *, at_cap: bool) -> Message:
    now = after.checked_in_at
    text = (
        f"📚 Checked in. Your time in <#{after.channel_id}> counts until "
        f"{words.clock_time(after.runs_out_at, zone)}."
    )
    if now - before.runs_out_at >= MINUTE:
        text += f" The {words.duration(now - before.runs_out_at)} without a check-in did not count."
    elif now - before.checked_in_at >= _WORTH_A_BREAK:
        text += " ☕ A good moment to stand up for a bit."
    if at_cap:
        text += "\n⚠️ Your stored activity is at its cap, so none is added. `/data privacy` can keep less."
    return Message(text)


def rooms_of_server(channel_ids: Sequence[int]) -> Message:
    if not channel_ids:
        return Message("This server has no study rooms. `/server rooms` with a voice channel makes it one.")
    return Message(
        title="Study rooms",
        body="\n".join(f"<#{channel_id}>" for channel_id in channel_ids)
        + "\n\nTime in these counts as focus for members who have run `/start`, with a check-in every two "
        "hours. I see who is there, and never join or listen.",
    )
