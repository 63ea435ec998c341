"""A leaderboard shows names and minutes: no app, no score and no time of day."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.messages import words
from bot.messages.model import Button, Message, Style
from domain.rooms.leaderboard import Dates, Period, Standing
from domain.time import MINUTE

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_NAMES = {Period.DAY: "today", Period.WEEK: "this week", Period.MONTH: "this month"}

JOINED = "You are on this server's leaderboard. Its members see your name and your focused minutes."
LEFT = "You are off this server's leaderboard."
LEFT_ALL = Message("You are on no leaderboard.")


@dataclass(frozen=True)
class Viewer:
    on_board: bool
    standing: Standing | None
    struck_days: int


def board(
    period: Period, dates: Dates, shown: Sequence[Standing], viewer: Viewer, page: int, pages: int
) -> Message:
    lines = [_line(standing, viewer) for standing in shown] or [f"No focused minutes yet {_NAMES[period]}."]
    if viewer.standing and viewer.standing not in shown:
        lines += ["", _line(viewer.standing, viewer)]
    if viewer.struck_days:
        lines += ["", f"A moderator struck {words.counted(viewer.struck_days, 'day')} of yours from this."]
    elif viewer.on_board and shown and not viewer.standing:
        lines += ["", f"Your name appears with your first focused minute {_NAMES[period]}."]
    if not viewer.on_board:
        lines += ["", "You are not on it. Joining shows this server your name and focused minutes, no more."]
    choices = [
        Button(name.capitalize(), f"board.show:{other}:first", disabled=other is period)
        for other, name in _NAMES.items()
    ]
    choices.append(
        Button("Leave", f"board.leave:{period}")
        if viewer.on_board
        else Button("Join", f"board.join:{period}", Style.GOOD)
    )
    paging = (
        Button("◀ Higher", f"board.show:{period}:{page - 1}", disabled=page == 0),
        Button("Lower ▶", f"board.show:{period}:{page + 1}", disabled=page == pages - 1),
    )
    since = "" if dates.first == dates.last else f"Since {words.long_date(dates.first)}. "
    return Message(
        title=f"Focused time {_NAMES[period]}",
        body="\n".join(lines),
        footer=f"{since}Time is added as each quarter hour ends.",
        rows=(tuple(choices), paging) if pages > 1 else (tuple(choices),),
    )


def _line(standing: Standing, viewer: Viewer) -> str:
    name = words.plain(standing.name) + (" (you)" if standing == viewer.standing else "")
    part = (
        "all"
        if standing.minutes_by_hand == standing.minutes
        else words.duration(standing.minutes_by_hand * MINUTE)
    )
    by_hand = f" · ✍️ {part} self-reported" if standing.minutes_by_hand else ""
    return (
        f"{_MEDALS.get(standing.place, f'`{standing.place}.`')} {name} · "
        f"**{words.duration(standing.minutes * MINUTE)}**{by_hand}"
    )


def struck(member_id: int, period: Period) -> str:
    return (
        f"Struck the minutes of <@{member_id}> for {_NAMES[period]}, up to the end of today. Their own days "
        "are unchanged, and `/focus leaderboard restore` undoes it."
    )


def restored(member_id: int, period: Period) -> str:
    return f"The minutes of <@{member_id}> for {_NAMES[period]} count again."


def outside_a_server(boards: int) -> Message:
    where = "A leaderboard belongs to a server, so run this in one."
    if not boards:
        return Message(where)
    leave = Button("Leave them all" if boards > 1 else "Leave it", "board.leave_all")
    return Message(f"{where} You are on {words.counted(boards, 'leaderboard')}.", rows=((leave,),))
