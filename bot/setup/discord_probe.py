"""Single questions to Discord. Unlike the bot's client, nothing here retries or reconnects."""

import asyncio
import sys
from importlib.metadata import version
from typing import Any, TypeVar

import aiohttp
import yarl
from pydantic import BaseModel, TypeAdapter

from bot.config import Settings
from bot.discord_io.gateway import CLOSE_CODES, INTENTS, WRONG_TOKEN, DiscordRefused

T = TypeVar("T")

PATIENCE_SECONDS = 15
SERVERS_A_PAGE = 200
_IDENTIFY, _INVALID_SESSION, _HELLO = 2, 9, 10
_MESSAGE_CONTENT_FLAGS = 1 << 18 | 1 << 19


class Unreachable(Exception):
    """Discord gave no verdict. The text says what to look at."""


class Application(BaseModel):
    id: int
    name: str
    flags: int = 0
    bot_public: bool = False
    bot_require_code_grant: bool = False
    interactions_endpoint_url: str | None = None

    @property
    def may_read_messages(self) -> bool:
        return bool(self.flags & _MESSAGE_CONTENT_FLAGS)


class Server(BaseModel):
    id: int
    name: str
    permissions: int


class Logins(BaseModel):
    remaining: int


class Gateway(BaseModel):
    shards: int
    session_start_limit: Logins


class DiscordProbe:
    def __init__(self, settings: Settings, token: str) -> None:
        self._settings = settings
        self._token = token

    async def application(self) -> Application:
        return await self._get("/oauth2/applications/@me", Application)

    async def gateway(self) -> Gateway:
        return await self._get("/gateway/bot", Gateway)

    async def servers(self) -> list[Server]:
        found: list[Server] = []
        while True:
            after = f"&after={max(server.id for server in found)}" if found else ""
            page = await self._get(f"/users/@me/guilds?limit={SERVERS_A_PAGE}{after}", list[Server])
            found += page
            if len(page) < SERVERS_A_PAGE:
                return found

    async def identify(self, shard: tuple[int, int]) -> None:
        """Logs in once as the bot would, and leaves."""
        url = yarl.URL(self._settings.gateway_url).update_query(v=10, encoding="json")
        try:
            async with (
                asyncio.timeout(PATIENCE_SECONDS),
                aiohttp.ClientSession() as http,
                http.ws_connect(url, max_msg_size=0) as socket,
            ):
                async for frame in socket:
                    event = frame.json()
                    if event["op"] == _HELLO:
                        await socket.send_json({"op": _IDENTIFY, "d": self._identity(shard)})
                    elif event["op"] == _INVALID_SESSION:
                        raise Unreachable("Discord takes no login just now; try again in a minute.")
                    elif event.get("t") == "READY":
                        return
        except (aiohttp.ClientError, OSError, ValueError, KeyError, TypeError):
            raise Unreachable(
                "Discord's gateway cannot be reached; check the network and DISCORD_GATEWAY_URL."
            ) from None
        if socket.close_code in CLOSE_CODES:
            raise DiscordRefused(CLOSE_CODES[socket.close_code])
        raise Unreachable(f"Discord's gateway closed with code {socket.close_code}; try again in a minute.")

    def _identity(self, shard: tuple[int, int]) -> dict[str, Any]:
        properties = {"os": sys.platform, "browser": "daykeeper", "device": "daykeeper"}
        return {"token": self._token, "intents": INTENTS.value, "shard": shard, "properties": properties}

    async def _get(self, path: str, shape: type[T]) -> T:
        # Discord turns away a client that does not name itself in this form.
        headers = {
            "Authorization": f"Bot {self._token}",
            "User-Agent": f"DiscordBot (daykeeper, {version('daykeeper')})",
        }
        try:
            async with (
                asyncio.timeout(PATIENCE_SECONDS),
                aiohttp.ClientSession(headers=headers) as http,
                http.get(self._settings.api_url + path, allow_redirects=False) as response,
            ):
                status, body = response.status, await response.read()
        except (aiohttp.ClientError, OSError, ValueError):
            raise Unreachable("Discord cannot be reached; check the network and DISCORD_API_URL.") from None
        if status == 401:
            raise DiscordRefused(WRONG_TOKEN)
        if status == 429 or status >= 500:
            raise Unreachable(f"Discord answered {status}; try again in a few minutes.")
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValueError:
            raise Unreachable(f"The answer ({status}) is not Discord's; check DISCORD_API_URL.") from None
