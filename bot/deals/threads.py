"""Making a deal's private thread, once."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import discord
from discord.http import Route

from bot.delivery.courier import Courier
from bot.delivery.outcomes import ARCHIVED_THREAD
from bot.delivery.sending import CLOCK_SKEW
from domain.deals.model import Deal
from domain.text import shortened
from domain.time import local

_PRIVATE = 12
_NAME_BLOCKED = (20031, 200000, 200001)  # by Discord's own word list, or by the server's AutoMod
_A_WEEK = 10_080  # minutes; the longest that Discord lets a thread rest before it archives it


def name_of(deal: Deal) -> str:
    return f"{shortened(deal.creator_name, 60)} · deal {deal.number}"


def _without_creator(deal: Deal) -> str:
    return name_of(replace(deal, creator_name="Creator"))


async def create(courier: Courier, channel_id: int, deal: Deal) -> int:
    body = {"name": name_of(deal), "type": _PRIVATE, "invitable": False, "auto_archive_duration": _A_WEEK}
    route = Route("POST", "/channels/{channel_id}/threads", channel_id=channel_id)
    try:
        return int((await courier.request_once(route, body))["id"])
    except discord.HTTPException as error:
        if error.code not in _NAME_BLOCKED:
            raise
    return int((await courier.request_once(route, body | {"name": _without_creator(deal)}))["id"])


async def find(courier: Courier, channel_id: int, deal: Deal, bot_id: int, opened_at: int) -> int | None:
    """Creating a thread has no nonce, so one from an earlier attempt is known by its name.

    A restore can give a deal's number to another, so it must also be no older than the deal, in real time.
    """
    first_id = discord.utils.time_snowflake(local(opened_at - CLOCK_SKEW, "UTC"))
    names = [name.split() for name in (name_of(deal), _without_creator(deal))]
    async for thread in _ours(courier, deal.server_id, channel_id):
        made_by_us = str(thread.get("owner_id")) == str(bot_id) and thread["type"] == _PRIVATE
        words = thread["name"].split()  # an earlier version added a code to the name
        if made_by_us and int(thread["id"]) >= first_id and (words in names or words[:-2] in names):
            return int(thread["id"])
    return None


async def add_member(courier: Courier, thread_id: int, user_id: int) -> None:
    route = Route(
        "PUT", "/channels/{channel_id}/thread-members/{user_id}", channel_id=thread_id, user_id=user_id
    )
    try:
        await courier.request(route)
    except discord.HTTPException as error:
        if error.code != ARCHIVED_THREAD:
            raise
        await courier.request(
            Route("PATCH", "/channels/{channel_id}", channel_id=thread_id), json={"archived": False}
        )
        await courier.request(route)


async def _ours(courier: Courier, server_id: int, channel_id: int) -> AsyncIterator[dict[str, Any]]:
    active = await courier.request(Route("GET", "/guilds/{guild_id}/threads/active", guild_id=server_id))
    for thread in active["threads"]:
        yield thread
    route = Route("GET", "/channels/{channel_id}/users/@me/threads/archived/private", channel_id=channel_id)
    paging: dict[str, Any] = {"limit": 100}
    while True:
        page = await courier.request(route, params=paging)
        for thread in page["threads"]:
            yield thread
        if not (page.get("has_more") and page["threads"]):
            return
        paging["before"] = min(int(thread["id"]) for thread in page["threads"])
