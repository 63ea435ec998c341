"""The webhook server, and what every route does first and last."""

import asyncio
import contextlib
import functools
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from bot import metrics
from bot.app import App
from bot.formats.senders.signatures import Check
from bot.services import deliveries
from bot.services.call import Call
from bot.web.admission import PLACE, Admission, Place
from bot.web.body import read_body
from bot.web.connections import READ_AT_ONCE, Connections
from bot.web.errors import explain
from bot.web.port import taking_port
from bot.web.rate_limit import RateLimit
from bot.web.tokens import Tokens
from domain.refusal import Conflict, NotAllowed, Refusal, UnknownToken
from domain.sources import Failure, Source, SourceKind, token_hash
from domain.text import storable
from storage import sources
from storage.errors import SaveFailed
from storage.sources import Holder

MOST_UNSIGNED = 1_000
_SOURCE = web.RequestKey("source", Source)
_DELIVERY = web.RequestKey("delivery", deliveries.Delivery)


class Owner(NamedTuple):
    id: int
    zone: str


@dataclass(slots=True)
class Sender:
    source: Source
    member: Owner


@dataclass(slots=True)
class Post(Sender):
    body: bytes
    delivery: deliveries.Delivery


class WebServer:
    def __init__(self, app: App) -> None:
        self._app = app
        self.limit = RateLimit(app.settings.rate_limit)
        self.unsigned: dict[str, Failure] = {}  # by source: its last wrong signature
        self._tokens = Tokens(app.db)
        self._admission = Admission()
        self._connections = Connections()
        self._listener: asyncio.Server | None = None
        self._routes = web.Application(middlewares=[self._boundary])
        self._runner = web.AppRunner(
            self._routes,
            access_log=None,  # an address can hold a member's words
            auto_decompress=False,
            shutdown_timeout=5,
            # These bound what a connection holds before its token has been checked.
            read_bufsize=READ_AT_ONCE,
            max_headers=64,
            max_field_size=4_096,
        )

    def add_routes(self, routes: Iterable[web.RouteDef]) -> None:
        self._routes.add_routes(routes)

    async def start(self) -> None:
        settings, loop = self._app.settings, asyncio.get_running_loop()
        async with taking_port(self._runner, settings):
            assert self._runner.server
            protocol = self._connections.counting(self._runner.server)
            self._listener = await loop.create_server(protocol, settings.host, settings.port, backlog=128)

    async def stop(self) -> None:
        if self._listener:
            self._listener.close()
        await self._runner.cleanup()

    async def sender(self, request: web.Request, *also: SourceKind) -> Sender:
        """Checks the token. A generic one may use every route; `also` names the other kinds that may."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return await self.holder_of(token.strip() if scheme.lower() == "bearer" else "", request, *also)

    async def holder_of(self, token: str, request: web.Request, *also: SourceKind) -> Sender:
        if not token:
            raise UnknownToken("Send the header `Authorization: Bearer TOKEN`; `/source add` makes a token.")
        sender = self._admit(request, deliveries.admitted(await self._tokens.holder_of(token_hash(token))))
        if (kind := sender.source.kind) is not SourceKind.GENERIC and kind not in also:
            raise NotAllowed(f"A token of kind {kind} may not use this route; a generic one may.")
        if request.method != "POST":
            await request[PLACE].turn_to_read()
        return sender

    async def post(self, request: web.Request, *also: SourceKind) -> Post:
        """The token is checked before any of the body is read."""
        return await self.post_from(await self.sender(request, *also), request)

    async def post_from(self, sender: Sender, request: web.Request) -> Post:
        body = await read_body(request)
        await request[PLACE].turn_to_post(len(body))
        if not (key := request.headers.get("Idempotency-Key")):
            return Post(sender.source, sender.member, body, deliveries.Delivery(sender.source.id))
        (digest := hashlib.sha256(request.path.encode() + b"\0")).update(body)
        request[_DELIVERY] = deliveries.Delivery(sender.source.id, token_hash(key), digest.hexdigest())
        return Post(sender.source, sender.member, body, request[_DELIVERY])

    async def signed_post(self, request: web.Request, kind: SourceKind, check: Check) -> Post:
        """Whoever lacks the secret causes no write, and uses up nothing of the member's limits."""
        app, source_id = self._app, storable(request.match_info["source"])
        holder, secret = await app.db.read(deliveries.identify_signer, source_id, kind)
        request[PLACE].count_for(("unchecked", holder.source.member_id))
        body = await read_body(request)
        try:  # hashing lets go of the GIL
            delivery_id = await asyncio.to_thread(check, secret, body, request.headers)
        except UnknownToken as refusal:
            self.unsigned[source_id] = deliveries.failure(app.clock.now(), str(refusal))
            if len(self.unsigned) > MOST_UNSIGNED:
                del self.unsigned[next(iter(self.unsigned))]
            raise
        sender = self._admit(request, holder)
        await request[PLACE].turn_to_post(len(body))
        return Post(
            sender.source, sender.member, body, deliveries.Delivery(source_id, token_hash(delivery_id))
        )

    async def save(
        self, post: Post, use_case: Callable[[Call], dict[str, Any]], status: int = 200
    ) -> web.Response:
        """Answers only once the change is durable."""
        app, member_id = self._app, post.member.id
        answer = await app.db.transact_for_sender(
            member_id, lambda db: deliveries.once(app.call(db, member_id), post.delivery, use_case)
        )
        return web.json_response(text=answer, status=status)

    def _admit(self, request: web.Request, holder: Holder) -> Sender:
        source, allowed = holder.source, self._app.settings.allowed_users
        request[PLACE].count_for(source.member_id)
        request[_SOURCE] = source
        self.limit.spend(source.id, self._app.clock.real())
        if allowed and source.member_id not in allowed:
            raise NotAllowed("This token's member is not in the operator's list of allowed users.")
        return Sender(source, Owner(source.member_id, holder.zone))

    @web.middleware
    async def _boundary(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Every request passes here, and every error ends here."""
        transport = request.transport
        self._connections.request_began(transport)
        try:
            with Place(self._admission) as request[PLACE]:
                try:
                    response = await handler(request)
                except Refusal as refusal:
                    raise await self._noted(request, refusal) from None
        except Exception as error:
            response = explain(request, error)
        finally:
            self._connections.request_ended(transport)
        _answers(response.status).inc()
        return response

    async def _noted(self, request: web.Request, refusal: Refusal) -> Refusal:
        """Few senders show their owner an answer, so `/source list` does."""
        db, source = self._app.db, request.get(_SOURCE)
        if delivery := request.get(_DELIVERY):
            try:  # a reused key is a conflict even where the new body is invalid
                await db.read(deliveries.first_answer, delivery)
            except Conflict as conflict:
                refusal = conflict
        failure = deliveries.failure(self._app.clock.now(), str(refusal))
        if source and request.method == "POST" and deliveries.is_news(source, failure):
            with contextlib.suppress(SaveFailed):
                await db.transact_for_sender(source.member_id, sources.note_failure, source.id, failure)
        return refusal


_answers = functools.cache(metrics.REQUESTS.labels)
