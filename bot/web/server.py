"""The webhook server, and what every route does first and last."""

import asyncio
import contextlib
import errno
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.app import App
from bot.config import Settings
from bot.formats.senders.signatures import Check
from bot.services import deliveries
from bot.services.call import Call
from bot.web.body import read_body
from bot.web.errors import boundary
from bot.web.rate_limit import RateLimit
from domain.members import Member
from domain.refusal import NotAllowed, Refusal, UnknownToken
from domain.sources import Failure, Source, SourceKind, token_hash
from domain.text import storable
from storage import sources
from storage.errors import SaveFailed

MOST_UNSIGNED = 1_000
_SOURCE = web.RequestKey("source", Source)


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
        self.unsigned: dict[str, Failure] = {}  # by source: its last wrong signature
        self._routes = web.Application(middlewares=[boundary, self._noting_failures])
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
        return await self.holder_of(token.strip() if scheme.lower() == "bearer" else "", request, *also)

    async def holder_of(self, token: str, request: web.Request, *also: SourceKind) -> Sender:
        if not token:
            raise UnknownToken("Send the header `Authorization: Bearer TOKEN`; `/source add` makes a token.")
        source, member = await self._app.db.read(deliveries.identify, token_hash(token))
        self._admit(request, source)
        if source.kind not in (SourceKind.GENERIC, *also):
            raise NotAllowed(f"A token of kind {source.kind} may not use this route; a generic one may.")
        return Sender(source, member)

    async def post(self, request: web.Request, *also: SourceKind) -> Post:
        """The token is checked before any of the body is read."""
        return await self.post_from(await self.sender(request, *also), request)

    async def post_from(self, sender: Sender, request: web.Request) -> Post:
        body = await read_body(request)
        delivery = deliveries.Delivery(sender.source.id)
        if key := request.headers.get("Idempotency-Key"):
            request_hash = hashlib.sha256(request.path.encode() + b"\0" + body).hexdigest()
            delivery = deliveries.Delivery(sender.source.id, token_hash(key), request_hash)
            # Asked here too, so that a reused key is a conflict even where the new body is invalid.
            await self._app.db.read(deliveries.first_answer, delivery)
        return Post(sender.source, sender.member, body, delivery)

    async def signed_post(self, request: web.Request, kind: SourceKind, check: Check) -> Post:
        """Whoever lacks the secret causes no write, and uses up nothing of the source's rate limit."""
        app, source_id = self._app, storable(request.match_info["source"])
        source, member, secret = await app.db.read(deliveries.identify_signer, source_id, kind)
        body = await read_body(request)
        try:  # hashing lets go of the GIL
            delivery_id = await asyncio.to_thread(check, secret, body, request.headers)
        except UnknownToken as refusal:
            self.unsigned[source.id] = deliveries.failure(app.clock.now(), str(refusal))
            if len(self.unsigned) > MOST_UNSIGNED:
                del self.unsigned[next(iter(self.unsigned))]
            raise
        self._admit(request, source)
        return Post(source, member, body, deliveries.Delivery(source.id, token_hash(delivery_id)))

    async def save(
        self, post: Post, use_case: Callable[[Call], dict[str, Any]], status: int = 200
    ) -> web.Response:
        """Answers only once the change is durable."""
        app, member_id = self._app, post.member.id
        answer = await app.db.transact(
            member_id, lambda db: deliveries.once(app.call(db, member_id), post.delivery, use_case)
        )
        return web.json_response(text=answer, status=status)

    def _admit(self, request: web.Request, source: Source) -> None:
        request[_SOURCE] = source
        self.limit.spend(source.id, self._app.clock.real())
        allowed = self._app.settings.allowed_users
        if allowed and source.member_id not in allowed:
            raise NotAllowed("This token's member is not in the operator's list of allowed users.")

    @web.middleware
    async def _noting_failures(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Few senders show their owner an answer, so `/source list` does."""
        try:
            return await handler(request)
        except Refusal as refusal:
            source, failure = request.get(_SOURCE), deliveries.failure(self._app.clock.now(), str(refusal))
            if source and request.method == "POST" and deliveries.is_news(source, failure):
                with contextlib.suppress(SaveFailed):
                    await self._app.db.transact(source.member_id, sources.note_failure, source.id, failure)
            raise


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
