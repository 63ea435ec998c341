"""What the cogs of campaigns and deals share."""

import inspect
from collections.abc import Callable, Sequence

import discord
from discord import app_commands

from bot.client import Interaction
from bot.custom_ids import StaleButton
from bot.deals.people import asker_of
from bot.options import choices, one_line
from bot.services.deals import access, views
from bot.services.deals.opening import Creator
from domain.refusal import NotAllowed, Refusal


async def campaign_names(interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
    try:
        names = await interaction.client.app.ask(
            interaction.user.id, views.campaign_names, asker_of(interaction)
        )
    except Refusal:
        return []
    return choices(so_far, names)


async def deal_numbers(interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
    app, asker = interaction.client.app, asker_of(interaction)
    try:
        return choices("", await app.ask(interaction.user.id, views.deal_choices, asker, one_line(so_far)))
    except Refusal:
        return []


async def creator_of(interaction: Interaction, user: discord.Member | discord.User) -> Creator:
    await interaction.client.app.ask(interaction.user.id, access.as_manager, asker_of(interaction))
    if user.bot or not isinstance(user, discord.Member):
        raise Refusal("The creator must be a person who is in this server.")
    try:
        await interaction.client.access.check(user.id, interaction.guild_id)
    except NotAllowed:
        raise Refusal("The operator does not let that member use me, so they could not answer.") from None
    return Creator(user.id, one_line(user.display_name))


def check_fits(use_case: Callable[..., object], arguments: Sequence[str]) -> None:
    """For a custom id whose parts are handed on as they are, after the call and whoever asks."""
    try:
        inspect.signature(use_case).bind(None, None, *arguments)
    except TypeError:
        raise StaleButton from None


def number_in(part: str) -> int:
    """Of a custom id."""
    return int(part) if part.isdecimal() and len(part) < 16 else 0
