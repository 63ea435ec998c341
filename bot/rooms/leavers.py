"""Discord tells who leaves a server only with a privileged intent, so it is asked about those to be shown."""

import asyncio
import contextlib

import discord

from bot.app import App
from bot.discord_io.api import NETWORK_ERRORS, DiscordApi
from bot.services.rooms import leaderboard
from domain.rooms.leaderboard import Period
from domain.time import MINUTE
from storage.errors import SaveFailed
from storage.rooms import boards

PATIENCE_SECONDS = 5
REMEMBERED_FOR = MINUTE

# When Discord was asked, by server and member, so that pressing buttons does not use up its rate limit.
_asked_at: dict[tuple[int, int], int] = {}


async def drop_leavers(
    app: App, api: DiscordApi, viewer_id: int, server_id: int, period: Period, page: int
) -> None:
    """Also of those who move up in their place. Where Discord gives no clear answer, the entry stays."""
    now = app.clock.real()
    for key in [key for key, at in _asked_at.items() if not 0 <= now - at < REMEMBERED_FOR]:
        del _asked_at[key]
    with contextlib.suppress(TimeoutError, SaveFailed):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                shown = await app.ask(viewer_id, leaderboard.members_shown, server_id, period, page)
                unsure = [each for each in shown if each != viewer_id and (server_id, each) not in _asked_at]
                if not any(
                    await asyncio.gather(*(_drop_if_gone(app, api, server_id, each) for each in unsure))
                ):
                    return


async def _drop_if_gone(app: App, api: DiscordApi, server_id: int, member_id: int) -> bool:
    with contextlib.suppress(discord.HTTPException, *NETWORK_ERRORS):
        if not await api.member(server_id, member_id):
            await app.db.transact(member_id, boards.leave, server_id, member_id)
            return True
    _asked_at[server_id, member_id] = app.clock.real()
    return False
