"""Who may use the bot, by the operator's lists of allowed servers, allowed users and blocked users."""

import contextlib
from collections.abc import Callable

import discord

from bot.core.app import App
from bot.discord_io.api import NETWORK_ERRORS, DiscordApi
from domain.refusal import NotAllowed, Refusal
from domain.time import MINUTE
from storage import members
from storage.session import Session

CACHED_FOR = 10 * MINUTE
MAX_CACHED = 10_000


class MembershipUnknown(Refusal):
    """Discord did not say whether the user is in an allowed server."""


class Access:
    def __init__(self, app: App, api: DiscordApi) -> None:
        self._app = app
        self._api = api
        # Each says whether a user has data. A feature that stores non-members' data adds its own.
        self.data_checks: list[Callable[[Session, int], bool]] = [members.exists]
        self._memberships: dict[int, tuple[bool, int]] = {}

    async def check(self, user_id: int, server_id: int | None, *, about_own_data: bool = False) -> None:
        """Raises unless the user is allowed. Anybody may still export or erase their own data."""
        if about_own_data and await self._app.db.read(self._has_data, user_id):
            return
        if await self._app.db.read(members.is_blocked, user_id):
            raise NotAllowed("The operator has blocked you. `/data export` and `/data erase` still work.")
        settings = self._app.settings
        if settings.allowed_users and user_id not in settings.allowed_users:
            raise NotAllowed("This Daykeeper is private. Ask whoever runs it to add you.")
        if not settings.allowed_servers:
            return
        if server_id is not None:
            if server_id not in settings.allowed_servers:
                raise NotAllowed("This Daykeeper is not set up for this server. Ask whoever runs it.")
        elif not settings.allowed_users and not await self._in_allowed_server(user_id):
            raise NotAllowed("This Daykeeper is only for members of its own servers.")

    async def _in_allowed_server(self, user_id: int) -> bool:
        """A DM names no server, and the member list needs a privileged intent, so Discord is asked."""
        now = self._app.clock.real()
        found, until = self._memberships.get(user_id, (False, 0))
        if until <= now:
            try:
                found = await self._is_in_any(user_id)
            except (discord.HTTPException, *NETWORK_ERRORS):
                if found:  # the last answer stands until there is a new one
                    return True
                raise MembershipUnknown(
                    "Discord did not tell me whether you are in my server. Try again in a moment."
                ) from None
            if len(self._memberships) >= MAX_CACHED:
                self._memberships.clear()
            self._memberships[user_id] = found, now + (CACHED_FOR if found else MINUTE)
        return found

    async def _is_in_any(self, user_id: int) -> bool:
        for server_id in self._app.settings.allowed_servers:
            with contextlib.suppress(discord.NotFound, discord.Forbidden):
                if await self._api.member(server_id, user_id):
                    return True
        return False

    def _has_data(self, db: Session, user_id: int) -> bool:
        return any(has_data(db, user_id) for has_data in self.data_checks)
