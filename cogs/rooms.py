"""The commands of study rooms. They join the groups `/focus` and `/server`."""

from typing import Literal

import discord
from discord import app_commands

from bot.answering import acknowledge, save, show
from bot.client import Daykeeper, Interaction
from bot.services.flows import studying
from bot.services.rooms import settings
from domain.refusal import NotAllowed, Refusal


@app_commands.command(description="The voice channels in which time counts as focus")
@app_commands.describe(
    channel="A voice channel", action="Default: add the channel that you name, or show the rooms"
)
async def rooms(
    interaction: Interaction,
    channel: discord.VoiceChannel | discord.StageChannel | None = None,
    action: Literal["add", "remove", "remove all"] | None = None,
) -> None:
    # A server can override who sees a command, so the default permission is not enough.
    if interaction.guild_id is None or not interaction.permissions.manage_guild:
        raise NotAllowed("That needs the Manage Server permission.")
    if action == "remove all":
        await save(interaction, settings.remove_rooms, interaction.guild_id, None)
    elif channel and action == "remove":
        await save(interaction, settings.remove_rooms, interaction.guild_id, channel.id)
    elif channel:
        _check_fit(channel)
        await save(interaction, settings.add_room, interaction.guild_id, channel.id)
    elif action:
        raise Refusal(f"Name the `channel` to {action}.")
    else:
        await show(interaction, settings.show_rooms, interaction.guild_id)
    interaction.client.dispatch("rooms_changed")


@app_commands.command(description="Check in to your study room, or choose whether room time counts")
@app_commands.describe(counts="Whether your time in study rooms counts as focus")
async def room(interaction: Interaction, counts: bool | None = None) -> None:
    if counts is None:
        await save(interaction, studying.check_in)
    else:
        await save(interaction, studying.choose_counting, counts)
        interaction.client.dispatch("rooms_changed")


def _check_fit(channel: discord.VoiceChannel | discord.StageChannel) -> None:
    if channel == channel.guild.afk_channel:
        raise Refusal("That is where Discord moves people who are away, so it cannot be a study room.")
    if not channel.permissions_for(channel.guild.me).view_channel:
        raise Refusal("I can't see that channel. Give me View Channel there first.")


async def _check_in(pressed: Interaction) -> None:
    await acknowledge(pressed, in_place=pressed.guild_id is None)  # in a DM, the answer replaces the question
    await save(pressed, studying.check_in)


async def setup(bot: Daykeeper) -> None:
    bot.add_subcommand("server", rooms)
    bot.add_subcommand("focus", room)
    # A check-in may stand in a channel, so these act on whoever presses them and answer privately.
    bot.actions |= {
        "room.check_in": _check_in,
        "room.off": lambda pressed: save(pressed, studying.choose_counting, False),
    }
