"""Showing, joining and moderating a server's leaderboard. Only joining needs `/start`."""

from dataclasses import replace
from datetime import date

from bot.messages.model import Message
from bot.messages.rooms import leaderboard as messages
from bot.services.call import Call
from bot.services.rooms import retention
from domain.focus.days import natural_date
from domain.paging import nearest_page
from domain.refusal import Refusal
from domain.rooms.leaderboard import PAGE, Dates, Period, dates_of
from domain.time import local
from storage import members
from storage.rooms import boards


def show_board(call: Call, server_id: int, period: Period, page: int = 0) -> Message:
    db, dates = call.db, dates_of(period, _today(call, call.user_id))
    page, pages = nearest_page(page, boards.count_ranked(call.db, server_id, dates), PAGE)
    struck = {(server_id, on.isoformat()) for on in dates.each()} & set(boards.strikes_of(db, call.user_id))
    on_board = boards.is_on(db, server_id, call.user_id)
    own = boards.standing_of(db, server_id, dates, call.user_id) if on_board else None
    shown = boards.page(db, server_id, dates, page)
    return messages.board(period, dates, shown, messages.Viewer(on_board, own, len(struck)), page, pages)


def members_shown(call: Call, server_id: int, period: Period, page: int) -> list[int]:
    dates = dates_of(period, _today(call, call.user_id))
    page, _ = nearest_page(page, boards.count_ranked(call.db, server_id, dates), PAGE)
    return [standing.member_id for standing in boards.page(call.db, server_id, dates, page)]


def show_own_boards(call: Call) -> Message:
    return messages.outside_a_server(len(boards.entries_of(call.db, call.user_id)))


def join_board(call: Call, server_id: int, period: Period, name: str) -> Message:
    boards.join(call.db, call.member.id, boards.Entry(server_id, name, call.now))
    return replace(show_board(call, server_id, period), text=messages.JOINED)


def leave_board(call: Call, server_id: int, period: Period) -> Message:
    _leave(call, server_id)
    return replace(show_board(call, server_id, period), text=messages.LEFT)


def leave_all_boards(call: Call) -> Message:
    """For somebody who is no longer in a server, and so cannot run the command there."""
    for entry in boards.entries_of(call.db, call.user_id):
        _leave(call, entry.server_id)
    return messages.LEFT_ALL


def _leave(call: Call, server_id: int) -> None:
    if boards.is_on(call.db, server_id, call.user_id):
        boards.leave(call.db, server_id, call.user_id)
        call.outlast_restores(boards.LEFT_BOARD, f"{call.user_id}/{server_id}")


def strike_entry(call: Call, server_id: int, period: Period, member_id: int) -> Message:
    if not boards.is_on(call.db, server_id, member_id):
        raise Refusal("They are not on this server's leaderboard.")
    dates = _moderated(call, period, member_id)
    boards.strike(call.db, server_id, member_id, dates)
    call.db.also_changes(member_id)
    retention.schedule_expiry(call, member_id)
    return replace(show_board(call, server_id, period), text=messages.struck(member_id, period))


def restore_entry(call: Call, server_id: int, period: Period, member_id: int) -> Message:
    if not boards.restore(call.db, server_id, member_id, _moderated(call, period, member_id)):
        raise Refusal(f"Nothing of theirs is struck in this {period}.")
    return replace(show_board(call, server_id, period), text=messages.restored(member_id, period))


def _moderated(call: Call, period: Period, member_id: int) -> Dates:
    """What the moderator sees, and on to the member's own today where that is ahead."""
    seen = dates_of(period, _today(call, call.user_id))
    return Dates(seen.first, max(seen.last, _today(call, member_id)))


def _today(call: Call, user_id: int) -> date:
    member = members.get(call.db, user_id)
    return natural_date(member, call.now) if member else local(call.now, "UTC").date()
