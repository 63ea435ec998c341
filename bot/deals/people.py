"""Asking Discord who is in a server. The bot has no member list, which needs a privileged intent."""

from typing import Any

import discord
from discord.http import Route

from bot.delivery.courier import Courier
from bot.services.deals.access import Asker
from bot.services.deals.opening import Creator
from domain.text import storable

UNKNOWN_MEMBER = (10007, 10013)
_MOST_FOUND = 100

MemberData = dict[str, Any]


def asker_of(interaction: discord.Interaction[Any]) -> Asker:
    # The member's own list, because the library leaves out a role that it has not heard of yet.
    roles = frozenset(getattr(interaction.user, "_roles", ()))
    runs_server = interaction.permissions.manage_guild or interaction.permissions.administrator
    return Asker(interaction.guild_id or 0, interaction.channel_id or 0, roles, runs_server)


async def member(courier: Courier, server_id: int, user_id: int) -> MemberData | None:
    route = Route("GET", "/guilds/{guild_id}/members/{user_id}", guild_id=server_id, user_id=user_id)
    try:
        found: MemberData = await courier.request(route)
    except discord.NotFound as error:
        if error.code not in UNKNOWN_MEMBER:
            raise
        return None
    return found


def standing(guild: discord.Guild, user_id: int, found: MemberData) -> Asker:
    roles = frozenset(map(int, found.get("roles", ())))
    granted = [role.permissions for role in guild.roles if role.id in roles or role.is_default()]
    runs_server = user_id == guild.owner_id or any(
        each.manage_guild or each.administrator for each in granted
    )
    return Asker(guild.id, roles=roles, runs_server=runs_server)


async def member_called(courier: Courier, server_id: int, name: str) -> MemberData | None:
    """A user name is unique. Any other name counts only where one member has it."""
    route = Route("GET", "/guilds/{guild_id}/members/search", guild_id=server_id)
    found = await courier.request(route, params={"query": name[:100], "limit": _MOST_FOUND})
    wanted = name.casefold()
    by_user_name = [each for each in found if each["user"]["username"].casefold() == wanted]
    fitting = by_user_name or [each for each in found if wanted in map(str.casefold, _names(each))]
    return fitting[0] if len(fitting) == 1 else None


def as_creator(found: MemberData) -> Creator:
    return Creator(int(found["user"]["id"]), storable(_names(found)[0]))


def _names(found: MemberData) -> list[str]:
    return list(
        filter(None, (found.get("nick"), found["user"].get("global_name"), found["user"]["username"]))
    )
