"""Making a deal's private thread, once."""

from collections.abc import AsyncIterator
from dataclasses import replace

import discord

from bot.discord_io.api import ARCHIVED_THREAD, DiscordApi
from bot.discord_io.outbox_worker import CLOCK_SKEW
from domain.deals.model import Deal
from domain.text import shortened
from domain.time import local

_NAME_BLOCKED = (20031, 200000, 200001)  # by Discord's own word list, or by the server's AutoMod


def name_of(deal: Deal) -> str:
    return f"{shortened(deal.creator_name, 60)} · deal {deal.number}"


def _without_creator(deal: Deal) -> str:
    return name_of(replace(deal, creator_name="Creator"))


async def create(api: DiscordApi, channel: discord.TextChannel, deal: Deal) -> discord.Thread:
    try:
        return await api.create_private_thread(channel, name_of(deal))
    except discord.HTTPException as error:
        if error.code not in _NAME_BLOCKED:
            raise
    return await api.create_private_thread(channel, _without_creator(deal))


async def find(
    channel: discord.TextChannel, deal: Deal, bot_id: int, opened_at: int
) -> discord.Thread | None:
    """Creating a thread has no nonce, so one from an earlier attempt is known by its name.

    A restore can give a deal's number to another, so it must also be no older than the deal, in real time.
    """
    first_id = discord.utils.time_snowflake(local(opened_at - CLOCK_SKEW, "UTC"))
    names = [name.split() for name in (name_of(deal), _without_creator(deal))]
    async for thread in _active_and_archived(channel):
        made_by_us = thread.owner_id == bot_id and thread.type is discord.ChannelType.private_thread
        if made_by_us and thread.id >= first_id and thread.name.split() in names:
            return thread
    return None


async def add_member(thread: discord.Thread, user_id: int) -> None:
    try:
        await thread.add_user(discord.Object(user_id))
    except discord.HTTPException as error:
        if error.code != ARCHIVED_THREAD:
            raise
        await thread.edit(archived=False)
        await thread.add_user(discord.Object(user_id))


async def _active_and_archived(channel: discord.TextChannel) -> AsyncIterator[discord.Thread]:
    for thread in await channel.guild.active_threads():
        yield thread
    async for thread in channel.archived_threads(private=True, joined=True, limit=None):
        yield thread
