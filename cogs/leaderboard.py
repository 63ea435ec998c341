"""`/focus leaderboard` and its buttons."""

from typing import Literal

import discord
from discord import app_commands

from bot.answering import acknowledge, save, show
from bot.client import Daykeeper, Interaction
from bot.options import one_line
from bot.rooms.leavers import drop_leavers
from bot.services.rooms import leaderboard as boards
from domain.refusal import NotAllowed, Refusal
from domain.rooms.leaderboard import Period


@app_commands.command(description="Who in this server focused most, of those who joined")
@app_commands.describe(
    period="Default: week",
    join="Whether this server sees your name and focused minutes",
    strike="For moderators: take somebody's minutes in this period off",
    restore="For moderators: undo a strike in this period",
)
async def leaderboard(
    interaction: Interaction,
    period: Literal["day", "week", "month"] = "week",
    join: bool | None = None,
    strike: discord.User | None = None,
    restore: discord.User | None = None,
) -> None:
    if sum(option is not None for option in (join, strike, restore)) > 1:
        raise Refusal("Give one of `join`, `strike` and `restore` at a time.")
    if interaction.guild_id is None:
        await show(interaction, boards.show_own_boards)
    elif whose := strike or restore:
        _check_moderator(interaction)
        await _drop_leavers(interaction, interaction.guild_id, Period(period))
        change = boards.strike_entry if strike else boards.restore_entry
        await save(interaction, change, interaction.guild_id, Period(period), whose.id)
    elif join is None:
        await _show_board(interaction, interaction.guild_id, Period(period))
    else:
        await _set_joined(interaction, interaction.guild_id, Period(period), join)


def _check_moderator(interaction: Interaction) -> None:
    may, user = interaction.permissions, interaction.user
    # Manage Messages can be given for one channel, such as a member's own.
    everywhere = isinstance(user, discord.Member) and user.guild_permissions.manage_messages
    if not (may.manage_guild or may.moderate_members or everywhere):
        raise NotAllowed(
            "That needs the Manage Server, Manage Messages or Timeout Members permission "
            "for the whole server."
        )


async def _drop_leavers(interaction: Interaction, server_id: int, period: Period, page: int = 0) -> None:
    await acknowledge(interaction)
    client = interaction.client
    await drop_leavers(client.app, client.api, interaction.user.id, server_id, period, page)


async def _show_board(interaction: Interaction, server_id: int, period: Period, page: int = 0) -> None:
    await _drop_leavers(interaction, server_id, period, page)
    await show(interaction, boards.show_board, server_id, period, page)


async def _set_joined(interaction: Interaction, server_id: int, period: Period, joined: bool) -> None:
    await _drop_leavers(interaction, server_id, period)
    if joined:
        await save(interaction, boards.join_board, server_id, period, one_line(interaction.user.display_name))
    else:
        await save(interaction, boards.leave_board, server_id, period)


async def _on_the_board(pressed: Interaction, period: str) -> tuple[int, Period]:
    """The server comes from the press, never from the button."""
    if pressed.guild_id is None or period not in list(Period):
        raise Refusal("That button no longer works. Run `/focus leaderboard` again.")
    # Chat offers the board in a channel too, where the presser's own standing must not replace the offer.
    await acknowledge(pressed, in_place=bool(pressed.message and pressed.message.flags.ephemeral))
    return pressed.guild_id, Period(period)


async def _turn(pressed: Interaction, period: str, page: str) -> None:
    server_id, chosen = await _on_the_board(pressed, period)
    await _show_board(pressed, server_id, chosen, int(page) if page.isdecimal() else 0)


async def _join(pressed: Interaction, period: str) -> None:
    await _set_joined(pressed, *await _on_the_board(pressed, period), joined=True)


async def _leave(pressed: Interaction, period: str) -> None:
    await _set_joined(pressed, *await _on_the_board(pressed, period), joined=False)


async def setup(bot: Daykeeper) -> None:
    bot.add_subcommand("focus", leaderboard)
    bot.actions |= {
        "board.leave_all": lambda pressed: save(pressed, boards.leave_all_boards),
        "board.show": _turn,
        "board.join": _join,
        "board.leave": _leave,
    }
