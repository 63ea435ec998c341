"""The requests that carry messages. discord.py's own methods need objects that a restart has lost."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.delivery.outcomes import MAY_NOT_QUOTE, NETWORK_ERRORS
from bot.delivery.payload import Payload
from storage import files
from storage.outbox import Delivered

# Set on the request, so that waiting out a rate limit does not count.
TIMEOUT = aiohttp.ClientTimeout(total=180, sock_connect=15, sock_read=15)
_SILENT = discord.MessageFlags(suppress_notifications=True).value
_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_LOADING = discord.MessageFlags(loading=True).value
_MESSAGES = "/channels/{channel_id}/messages"
_PAGE = 100


class Courier:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def reply(self, token: str, payload: Payload) -> None:
        """Fills in a deferred response. Doing so twice shows it once."""
        parts = payload.parts()
        await async_context.get().edit_original_interaction_response(
            self._client.application_id or 0,
            token,
            session=self._webhook_session(),
            payload=parts.payload,
            multipart=parts.multipart,
            files=parts.files,
        )

    async def follow_up(self, token: str, payload: Payload) -> None:
        """It has no nonce, so it is only for what does no harm twice."""
        parts = payload.parts(flags=_EPHEMERAL)
        await async_context.get().execute_webhook(
            self._client.application_id or 0,
            token,
            session=self._webhook_session(),
            payload=parts.payload,
            multipart=parts.multipart,
            files=parts.files,
            wait=True,
        )

    async def download(self, url: str, target: Path) -> None:
        async with self._webhook_session().get(url, raise_for_status=True) as response:
            with files.create_private(target) as file:
                async for chunk in response.content.iter_chunked(2**16):
                    file.write(chunk)

    async def was_answered(self, token: str) -> bool:
        shown = await async_context.get().get_original_interaction_response(
            self._client.application_id or 0, token, session=self._webhook_session()
        )
        return bool(shown["content"] or shown["embeds"]) and not shown.get("flags", 0) & _LOADING

    async def open_dm_with_owner(self) -> int:
        application = self._client.application or await self._client.application_info()
        return await self.open_dm((application.team and application.team.owner_id) or application.owner.id)

    async def open_dm(self, user_id: int) -> int:
        route = Route("POST", "/users/@me/channels")
        return int((await self.request(route, json={"recipient_id": str(user_id)}))["id"])

    async def send(self, channel_id: int, payload: Payload, nonce: str, *, silent: bool = False) -> Delivered:
        parts = payload.parts(nonce=nonce, enforce_nonce=True, flags=_SILENT if silent else 0)
        try:
            sent = await self._submit(Route("POST", _MESSAGES, channel_id=channel_id), parts)
        except discord.HTTPException as error:
            if error.code not in MAY_NOT_QUOTE or not quoted_id(payload.body):
                raise
            return await self.send(channel_id, payload.without_quote(), nonce, silent=silent)
        return Delivered(channel_id, int(sent["id"]))

    async def edit(self, where: Delivered, payload: Payload) -> None:
        await self._submit(Route("PATCH", _MESSAGES + "/{message_id}", **where._asdict()), payload.parts())

    async def show_typing(self, channel_id: int) -> None:
        with contextlib.suppress(discord.HTTPException, *NETWORK_ERRORS):  # only a courtesy
            await self.request(Route("POST", "/channels/{channel_id}/typing", channel_id=channel_id))

    async def history(self, channel_id: int, after_id: int) -> AsyncIterator[dict[str, Any]]:
        """Oldest first."""
        route = Route("GET", _MESSAGES, channel_id=channel_id)
        while True:
            page = await self.request(route, params={"after": after_id, "limit": _PAGE})
            for message in sorted(page, key=lambda message: int(message["id"])):
                after_id = int(message["id"])
                yield message
            if len(page) < _PAGE:
                return

    async def find(self, channel_id: int, after_id: int, payload: Payload) -> Delivered | None:
        """Looks for our own message with these words. History carries no nonces."""
        own_id = str(self._client.user.id if self._client.user else 0)
        async for message in self.history(channel_id, after_id):
            # A quote is missing where the quoted message was deleted first.
            same_quote = quoted_id(message) in (0, quoted_id(payload.body))
            if (
                str(message["author"]["id"]) == own_id
                and same_quote
                and _words(message) == _words(payload.body)
            ):
                return Delivered(channel_id, int(message["id"]))
        return None

    async def request_once(self, route: Route, body: dict[str, Any]) -> Any:
        """For what has no nonce: discord.py repeats a request after a 5xx, though it may have worked."""
        http = self._client.http
        headers = {"Authorization": f"Bot {http.token}", "User-Agent": http.user_agent}
        session = self._webhook_session()
        async with session.request(route.method, route.url, json=body, headers=headers) as response:
            answer = await discord.http.json_or_text(response)
        if response.status >= 300:
            raise discord.HTTPException(response, answer)
        return answer

    async def _submit(self, route: Route, parts: discord.http.MultipartParameters) -> Any:
        if parts.files:
            return await self.request(route, files=parts.files, form=parts.multipart)
        return await self.request(route, json=parts.payload)

    async def request(self, route: Route, **arguments: Any) -> Any:
        try:
            return await self._client.http.request(route, timeout=TIMEOUT, **arguments)
        except asyncio.CancelledError:
            # The request that meets a global rate limit holds up all others, and only its waking frees them.
            self._client.http._global_over.set()
            raise

    def _webhook_session(self) -> aiohttp.ClientSession:
        self._session = self._session or aiohttp.ClientSession(timeout=TIMEOUT)
        return self._session


def quoted_id(message: dict[str, Any]) -> int:
    return int((message.get("message_reference") or {}).get("message_id", 0))


def _words(message: dict[str, Any]) -> list[str]:
    """Discord trims text, and adds embeds of its own for links."""
    embeds = [embed for embed in message.get("embeds", []) if embed.get("type", "rich") == "rich"]
    texts = [
        message.get("content"),
        *(embed.get(part) for embed in embeds for part in ("title", "description")),
    ]
    return [(text or "").strip() for text in texts]
