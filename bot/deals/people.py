"""Discord's members, as the use cases of deals know them."""

from typing import Any

import discord

from bot.discord_io.api import DiscordApi
from bot.discord_io.private_api import role_ids
from bot.services.deals.access import Asker
from bot.services.deals.opening import Creator
from domain.text import storable


def asker_of(interaction: discord.Interaction[Any]) -> Asker:
    runs_server = interaction.permissions.manage_guild or interaction.permissions.administrator
    return Asker(
        interaction.guild_id or 0, interaction.channel_id or 0, role_ids(interaction.user), runs_server
    )


def as_asker(member: discord.Member) -> Asker:
    return Asker(member.guild.id, roles=role_ids(member), runs_server=member.guild_permissions.manage_guild)


def as_creator(member: discord.Member) -> Creator:
    return Creator(member.id, storable(member.display_name))


async def member_called(api: DiscordApi, server_id: int, name: str) -> discord.Member | None:
    """A user name is unique. Any other name counts only where one member has it."""
    found, wanted = await api.search_members(server_id, name), name.casefold()
    by_user_name = [member for member in found if member.name.casefold() == wanted]
    fitting = by_user_name or [member for member in found if wanted in _other_names(member)]
    return fitting[0] if len(fitting) == 1 else None


def _other_names(member: discord.Member) -> list[str]:
    return [name.casefold() for name in (member.nick, member.global_name) if name]
