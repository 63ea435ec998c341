"""Shows, joins and moderates a server's leaderboard. Only joining needs `/start`.

A leaderboard shows names and minutes: no app, no score and no time of day.
"""

from dataclasses import replace
from datetime import UTC, date, datetime, time

from bot.core import hooks, words
from bot.core.context import Context
from bot.core.messages import Button, Message, Style, page_buttons
from bot.focus import intake
from domain.focus.days import natural_date
from domain.refusal import Refusal
from domain.rooms import BOARD_HISTORY, PAGE_SIZE, BoardPeriod, BoardStanding, Dates, dates_of, expiry_of
from domain.text import nearest_page
from domain.time import MINUTE, instant, local
from storage import jobs, members, rooms
from storage.jobs import Job

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_PERIODS = {BoardPeriod.DAY: "today", BoardPeriod.WEEK: "this week", BoardPeriod.MONTH: "this month"}


def show_board(ctx: Context, server_id: int, period: BoardPeriod, page: int = 0) -> Message:
    db, dates, when = ctx.db, dates_of(period, _today(ctx, ctx.user_id)), _PERIODS[period]
    page, pages = nearest_page(page, rooms.count_ranked(db, server_id, dates), PAGE_SIZE)
    shown = rooms.ranking_page(db, server_id, dates, page)
    on_board = rooms.is_on_board(db, server_id, ctx.user_id)
    own = rooms.standing_of(db, server_id, dates, ctx.user_id) if on_board else None
    struck = {(server_id, on.isoformat()) for on in dates.each()} & set(rooms.strikes_of(db, ctx.user_id))

    lines = [_line(standing, own) for standing in shown] or [f"No focused minutes yet {when}."]
    if own and own not in shown:
        lines += ["", _line(own, own)]
    if struck:
        lines += ["", f"A moderator struck {words.counted(len(struck), 'day')} of yours from this."]
    elif on_board and shown and not own:
        lines += ["", f"Your name appears with your first focused minute {when}."]
    if not on_board:
        lines += ["", "You are not on it. Joining shows this server your name and focused minutes, no more."]
    since = "" if dates.first == dates.last else f"Since {words.long_date(dates.first)}. "
    choices = _choices(period, on_board)
    paging = page_buttons(f"board.show:{period}", page, pages, "◀ Higher", "Lower ▶")
    return Message(
        title=f"Focused time {when}",
        body="\n".join(lines),
        footer=f"{since}Time is added as each quarter hour ends.",
        rows=(choices, paging) if pages > 1 else (choices,),
    )


def _line(standing: BoardStanding, own: BoardStanding | None) -> str:
    place = _MEDALS.get(standing.place, f"`{standing.place}.`")
    name = words.escape(standing.name) + (" (you)" if standing == own else "")
    line = f"{place} {name} · **{words.duration(standing.minutes * MINUTE)}**"
    if by_hand := standing.minutes_by_hand:
        part = "all" if by_hand == standing.minutes else words.duration(by_hand * MINUTE)
        line += f" · ✍️ {part} self-reported"
    return line


def _choices(period: BoardPeriod, on_board: bool) -> tuple[Button, ...]:
    periods = (
        Button(name.capitalize(), f"board.show:{other}:first", disabled=other is period)
        for other, name in _PERIODS.items()
    )
    leave, join = Button("Leave", f"board.leave:{period}"), Button("Join", f"board.join:{period}", Style.GOOD)
    return (*periods, leave if on_board else join)


def members_shown(ctx: Context, server_id: int, period: BoardPeriod, page: int) -> list[int]:
    """The ids of the members on one page."""
    dates = dates_of(period, _today(ctx, ctx.user_id))
    page, _ = nearest_page(page, rooms.count_ranked(ctx.db, server_id, dates), PAGE_SIZE)
    return [standing.member_id for standing in rooms.ranking_page(ctx.db, server_id, dates, page)]


def show_own_boards(ctx: Context) -> Message:
    """The reply outside a server, which offers to leave the leaderboards that the member is on."""
    where = "A leaderboard belongs to a server, so run this in one."
    if not (boards := len(rooms.boards_of(ctx.db, ctx.user_id))):
        return Message(where)
    leave = Button("Leave them all" if boards > 1 else "Leave it", "board.leave_all")
    return Message(f"{where} You are on {words.counted(boards, 'leaderboard')}.", rows=((leave,),))


# Joining and moderating


def join_board(ctx: Context, server_id: int, period: BoardPeriod, name: str) -> Message:
    rooms.join_board(ctx.db, ctx.member.id, rooms.BoardEntry(server_id, name, ctx.now))
    text = "You are on this server's leaderboard. Its members see your name and your focused minutes."
    return replace(show_board(ctx, server_id, period), text=text)


def leave_board(ctx: Context, server_id: int, period: BoardPeriod) -> Message:
    _leave(ctx, server_id)
    return replace(show_board(ctx, server_id, period), text="You are off this server's leaderboard.")


def leave_all_boards(ctx: Context) -> Message:
    """Leaves every leaderboard, for somebody who cannot run the command in a server that they left."""
    for entry in rooms.boards_of(ctx.db, ctx.user_id):
        _leave(ctx, entry.server_id)
    return Message("You are on no leaderboard.")


def _leave(ctx: Context, server_id: int) -> None:
    if rooms.is_on_board(ctx.db, server_id, ctx.user_id):
        rooms.leave_board(ctx.db, server_id, ctx.user_id)
        ctx.record_tombstone(rooms.LEFT_BOARD, f"{ctx.user_id}/{server_id}")


def strike_entry(ctx: Context, server_id: int, period: BoardPeriod, member_id: int) -> Message:
    """Takes a member's minutes in this period off the leaderboard. Their own days do not change."""
    if not rooms.is_on_board(ctx.db, server_id, member_id):
        raise Refusal("They are not on this server's leaderboard.")
    dates = _moderated_dates(ctx, period, member_id)
    rooms.strike(ctx.db, server_id, member_id, dates)
    ctx.db.also_changes(member_id)
    schedule_expiry(ctx, member_id)
    text = (
        f"Struck the minutes of <@{member_id}> for {_PERIODS[period]}, up to the end of today. Their own "
        "days are unchanged, and `/focus leaderboard restore` undoes it."
    )
    return replace(show_board(ctx, server_id, period), text=text)


def restore_entry(ctx: Context, server_id: int, period: BoardPeriod, member_id: int) -> Message:
    if not rooms.remove_strike(ctx.db, server_id, member_id, _moderated_dates(ctx, period, member_id)):
        raise Refusal(f"Nothing of theirs is struck in this {period}.")
    text = f"The minutes of <@{member_id}> for {_PERIODS[period]} count again."
    return replace(show_board(ctx, server_id, period), text=text)


def _moderated_dates(ctx: Context, period: BoardPeriod, member_id: int) -> Dates:
    """The period as the moderator sees it, extended to the member's own today if that is later."""
    seen = dates_of(period, _today(ctx, ctx.user_id))
    return Dates(seen.first, max(seen.last, _today(ctx, member_id)))


def _today(ctx: Context, user_id: int) -> date:
    member = members.get(ctx.db, user_id)
    return natural_date(member, ctx.now) if member else local(ctx.now, "UTC").date()


# Expiry


@hooks.job(intake.EXPIRE_BOARD_MARKS)
def _expire_marks(ctx: Context, _: Job) -> None:
    """Deletes the strikes, and the marks on logged time, that no leaderboard looks back to any more."""
    before = ctx.now - BOARD_HISTORY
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
