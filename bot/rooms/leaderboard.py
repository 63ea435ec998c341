"""Showing, joining and moderating a server's leaderboard. Only joining needs `/start`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time

from bot.core import hooks, words
from bot.core.context import Context
from bot.core.messages import Button, Message, Style
from bot.focus import intake
from domain.focus.days import natural_date
from domain.refusal import Refusal
from domain.rooms import LOOKS_BACK, PAGE, BoardPeriod, BoardStanding, Dates, dates_of, expiry_of
from domain.text import nearest_page
from domain.time import MINUTE, instant, local
from storage import jobs, members, rooms
from storage.jobs import Job

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_NAMES = {BoardPeriod.DAY: "today", BoardPeriod.WEEK: "this week", BoardPeriod.MONTH: "this month"}

JOINED = "You are on this server's leaderboard. Its members see your name and your focused minutes."
LEFT = "You are off this server's leaderboard."
LEFT_ALL = Message("You are on no leaderboard.")


def show_board(ctx: Context, server_id: int, period: BoardPeriod, page: int = 0) -> Message:
    db, dates = ctx.db, dates_of(period, _today(ctx, ctx.user_id))
    page, pages = nearest_page(page, rooms.count_ranked(ctx.db, server_id, dates), PAGE)
    struck = {(server_id, on.isoformat()) for on in dates.each()} & set(rooms.strikes_of(db, ctx.user_id))
    on_board = rooms.is_on_board(db, server_id, ctx.user_id)
    own = rooms.standing_of(db, server_id, dates, ctx.user_id) if on_board else None
    shown = rooms.ranking_page(db, server_id, dates, page)
    return board(period, dates, shown, Viewer(on_board, own, len(struck)), page, pages)


def members_shown(ctx: Context, server_id: int, period: BoardPeriod, page: int) -> list[int]:
    dates = dates_of(period, _today(ctx, ctx.user_id))
    page, _ = nearest_page(page, rooms.count_ranked(ctx.db, server_id, dates), PAGE)
    return [standing.member_id for standing in rooms.ranking_page(ctx.db, server_id, dates, page)]


def show_own_boards(ctx: Context) -> Message:
    return outside_a_server(len(rooms.boards_of(ctx.db, ctx.user_id)))


def join_board(ctx: Context, server_id: int, period: BoardPeriod, name: str) -> Message:
    rooms.join_board(ctx.db, ctx.member.id, rooms.BoardEntry(server_id, name, ctx.now))
    return replace(show_board(ctx, server_id, period), text=JOINED)


def leave_board(ctx: Context, server_id: int, period: BoardPeriod) -> Message:
    _leave(ctx, server_id)
    return replace(show_board(ctx, server_id, period), text=LEFT)


def leave_all_boards(ctx: Context) -> Message:
    """For somebody who is no longer in a server, and so cannot run the command there."""
    for entry in rooms.boards_of(ctx.db, ctx.user_id):
        _leave(ctx, entry.server_id)
    return LEFT_ALL


def _leave(ctx: Context, server_id: int) -> None:
    if rooms.is_on_board(ctx.db, server_id, ctx.user_id):
        rooms.leave_board(ctx.db, server_id, ctx.user_id)
        ctx.record_tombstone(rooms.LEFT_BOARD, f"{ctx.user_id}/{server_id}")


def strike_entry(ctx: Context, server_id: int, period: BoardPeriod, member_id: int) -> Message:
    if not rooms.is_on_board(ctx.db, server_id, member_id):
        raise Refusal("They are not on this server's leaderboard.")
    dates = _moderated(ctx, period, member_id)
    rooms.strike(ctx.db, server_id, member_id, dates)
    ctx.db.also_changes(member_id)
    schedule_expiry(ctx, member_id)
    return replace(show_board(ctx, server_id, period), text=struck(member_id, period))


def restore_entry(ctx: Context, server_id: int, period: BoardPeriod, member_id: int) -> Message:
    if not rooms.remove_strike(ctx.db, server_id, member_id, _moderated(ctx, period, member_id)):
        raise Refusal(f"Nothing of theirs is struck in this {period}.")
    return replace(show_board(ctx, server_id, period), text=restored(member_id, period))


def _moderated(ctx: Context, period: BoardPeriod, member_id: int) -> Dates:
    """What the moderator sees, and on to the member's own today where that is ahead."""
    seen = dates_of(period, _today(ctx, ctx.user_id))
    return Dates(seen.first, max(seen.last, _today(ctx, member_id)))


def _today(ctx: Context, user_id: int) -> date:
    member = members.get(ctx.db, user_id)
    return natural_date(member, ctx.now) if member else local(ctx.now, "UTC").date()


# -- Strikes, and the marks on time logged by hand, go once no leaderboard looks back that far.


@hooks.job(intake.EXPIRE_BOARD_MARKS)
def expire_marks(ctx: Context, _: Job) -> None:
    before = ctx.now - LOOKS_BACK
    rooms.expire_self_reported(ctx.db, ctx.user_id, before)
    rooms.forget_strikes(ctx.db, ctx.user_id, local(before, "UTC").date())
    schedule_expiry(ctx, ctx.user_id)


def schedule_expiry(ctx: Context, member_id: int) -> None:
    struck = [date.fromisoformat(on) for _, on in rooms.strikes_of(ctx.db, member_id)]
    marked = [instant(datetime.combine(on, time(), UTC)) for on in struck]
    if logged := rooms.first_self_reported(ctx.db, member_id):
        marked.append(logged)
    if marked:
        jobs.schedule(ctx.db, Job(intake.EXPIRE_BOARD_MARKS, member_id, expiry_of(min(marked))))


# -- A leaderboard shows names and minutes: no app, no score and no time of day.


@dataclass(frozen=True)
class Viewer:
    on_board: bool
    standing: BoardStanding | None
    struck_days: int


def board(
    period: BoardPeriod, dates: Dates, shown: Sequence[BoardStanding], viewer: Viewer, page: int, pages: int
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


def _line(standing: BoardStanding, viewer: Viewer) -> str:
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


def struck(member_id: int, period: BoardPeriod) -> str:
    return (
        f"Struck the minutes of <@{member_id}> for {_NAMES[period]}, up to the end of today. Their own days "
        "are unchanged, and `/focus leaderboard restore` undoes it."
    )


def restored(member_id: int, period: BoardPeriod) -> str:
    return f"The minutes of <@{member_id}> for {_NAMES[period]} count again."


def outside_a_server(boards: int) -> Message:
    where = "A leaderboard belongs to a server, so run this in one."
    if not boards:
        return Message(where)
    leave = Button("Leave them all" if boards > 1 else "Leave it", "board.leave_all")
    return Message(f"{where} You are on {words.counted(boards, 'leaderboard')}.", rows=((leave,),))
