"""The webhook server, and what every route does first and last."""

import errno
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from bot.app import App
from bot.config import Settings
from bot.services import deliveries
from bot.services.call import Call
from bot.web.body import read_body
from bot.web.errors import boundary
from bot.web.rate_limit import RateLimit
from domain.members import Member
from domain.refusal import NotAllowed, UnknownToken
from domain.sources import Source, SourceKind, token_hash


class CannotListen(Exception):
    """The text says what to change."""


@dataclass(frozen=True)
class Sender:
    source: Source
    member: Member


@dataclass(frozen=True)
class Post(Sender):
    body: bytes
    delivery: deliveries.Delivery


class WebServer:
    def __init__(self, app: App) -> None:
        self._app = app
        self.limit = RateLimit(app.settings.rate_limit)
        self._routes = web.Application(middlewares=[boundary])
        # No access log: an address can hold a member's words.
        self._runner = web.AppRunner(self._routes, access_log=None, auto_decompress=False, shutdown_timeout=5)

    def add_routes(self, routes: Iterable[web.RouteDef]) -> None:
        self._routes.add_routes(routes)

    async def start(self) -> None:
        await listen(self._runner, self._app.settings)

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def sender(self, request: web.Request, *also: SourceKind) -> Sender:
        """Checks the token. A generic one may use every route; `also` names the other kinds that may."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise UnknownToken("Send the header `Authorization: Bearer TOKEN`; `/source add` makes a token.")
        source, member = await self._app.db.read(deliveries.identify, token_hash(token.strip()))
        self.limit.spend(source.id, self._app.clock.real())
        allowed = self._app.settings.allowed_users
        if allowed and member.id not in allowed:
            raise NotAllowed("This token's member is not in the operator's list of allowed users.")
        if source.kind not in (SourceKind.GENERIC, *also):
            raise NotAllowed(f"A token of kind {source.kind} may not use this route; a generic one may.")
        return Sender(source, member)

    async def post(self, request: web.Request, *also: SourceKind) -> Post:
        """The token is checked before any of the body is read."""
        sender = await self.sender(request, *also)
        body = await read_body(request)
        delivery = deliveries.Delivery(sender.source.id)
        if key := request.headers.get("Idempotency-Key"):
            request_hash = hashlib.sha256(request.path.encode() + b"\0" + body).hexdigest()
            delivery = deliveries.Delivery(sender.source.id, token_hash(key), request_hash)
            # Asked here too, so that a reused key is a conflict even where the new body is invalid.
            await self._app.db.read(deliveries.first_answer, delivery)
        return Post(sender.source, sender.member, body, delivery)

    async def save(self, post: Post, use_case: Callable[[Call], dict[str, Any]]) -> web.Response:
        """Answers only once the change is durable."""
        app, member_id = self._app, post.member.id
        answer = await app.db.transact(
            member_id, lambda db: deliveries.once(app.call(db, member_id), post.delivery, use_case)
        )
        return web.json_response(text=answer)


async def listen(runner: web.AppRunner | web.ServerRunner, settings: Settings) -> None:
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        await runner.cleanup()
        raise CannotListen(cannot_listen(error, settings.host, settings.port)) from None


def cannot_listen(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use; stop the program that holds it, or set another DAYKEEPER_PORT."
    if error.errno == errno.EACCES:
        return f"Port {port} needs more rights than this user has; set a DAYKEEPER_PORT above 1024."
    return f"{host} is not an address of this machine; set DAYKEEPER_HOST to one that is, such as 127.0.0.1."
