"""The routes that speak another program's protocol, and the phone's."""

import json
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar
from urllib.parse import unquote_plus

from aiohttp import web

from bot.client import Daykeeper
from bot.formats.senders import signatures, wakatime
from bot.formats.senders.envelopes import read_envelope
from bot.formats.senders.github import read_github
from bot.formats.senders.phone import read_phone_body
from bot.formats.spans import Reader
from bot.services import deliveries
from bot.services.flows import coding, envelopes, phone_use
from bot.services.focus import intake
from bot.web.server import Post, Sender
from domain.sources import SourceKind
from domain.text import storable

P = ParamSpec("P")
T = TypeVar("T")

# A few milliseconds of work each: little of GitHub's is read, and a signed body may hold memories.
LARGEST_READ_INLINE = 32 * 1024
_OR_BY_KIND = {SourceKind.GITHUB: 256 * 1024, SourceKind.SIGNED: 8 * 1024}


class SenderRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._web = bot.web

    async def post_heartbeats(self, request: web.Request) -> web.Response:
        post = await self._web.post_from(await self._editor(request), request)
        machine = storable(unquote_plus(request.headers.get("X-Machine-Name", "")))
        client = wakatime.Client(machine, request.headers.get("User-Agent", ""))
        beats = await self._read(post, wakatime.read_beats, client, self._reader(post))
        return await self._web.save(post, lambda call: coding.take_beats(call, post.source.id, beats), 201)

    async def post_heartbeat(self, request: web.Request) -> web.Response:
        """For the plugins that do without WakaTime's client. One beat gets its own answer."""
        answer = await self.post_heartbeats(request)
        responses = json.loads(answer.text or "")["responses"]
        return web.json_response(responses[0][0], status=responses[0][1]) if len(responses) == 1 else answer

    async def get_status_bar(self, request: web.Request) -> web.Response:
        sender = await self._editor(request)
        return web.json_response(await self._app.ask(sender.member.id, coding.status_bar))

    async def post_phone(self, request: web.Request) -> web.Response:
        post = await self._web.post(request, SourceKind.PHONE)
        events = await self._read(post, read_phone_body, self._reader(post), post.source.name)
        return await self._web.save(post, lambda call: phone_use.take_events(call, post.source.id, events))

    async def post_github(self, request: web.Request) -> web.Response:
        post = await self._web.signed_post(request, SourceKind.GITHUB, signatures.check_github)
        event = await self._read(post, read_github, request.headers.get("X-GitHub-Event", ""))
        return await self._web.save(post, lambda call: coding.take_github(call, post.source.id, event))

    async def post_signed(self, request: web.Request) -> web.Response:
        if challenge := request.headers.get("webhook-challenge"):
            return await self._prove_secret(storable(request.match_info["source"]), challenge)
        post = await self._web.signed_post(request, SourceKind.SIGNED, signatures.check_standard)
        wishes = await self._app.ask(post.member.id, intake.wishes)
        envelope = await self._read(post, read_envelope, self._reader(post), wishes, post.source.name)
        return await self._web.save(
            post, lambda call: envelopes.take_envelope(call, post.source.id, envelope)
        )

    async def _prove_secret(self, source_id: str, challenge: str) -> web.Response:
        """Some senders deliver nothing until an endpoint has passed this check."""
        *_, secret = await self._app.db.read(deliveries.identify_signer, source_id, SourceKind.SIGNED)
        proof = signatures.answer_to_challenge(secret, challenge)
        return web.Response(status=204, headers={"webhook-challenge-response": proof})

    async def _editor(self, request: web.Request) -> Sender:
        key = wakatime.key_in(request.headers.get("Authorization", ""), request.query.get("api_key", ""))
        return await self._web.holder_of(key, request, SourceKind.WAKATIME)

    def _reader(self, post: Post) -> Reader:
        return Reader(post.member.zone, self._app.clock.now())

    async def _read(
        self, post: Post, read: Callable[Concatenate[bytes, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if len(post.body) <= _OR_BY_KIND.get(post.source.kind, LARGEST_READ_INLINE):
            return read(post.body, *args, **kwargs)
        return await self._app.parser.run(read, post.body, *args, **kwargs)


async def setup(bot: Daykeeper) -> None:
    routes = SenderRoutes(bot)
    bot.web.add_routes(
        [
            web.post("/wakatime/users/current/heartbeats.bulk", routes.post_heartbeats),
            web.post("/wakatime/users/current/heartbeats", routes.post_heartbeat),
            web.get("/wakatime/users/current/statusbar/today", routes.get_status_bar),
            web.post("/v1/phone", routes.post_phone),
            web.post("/v1/github/{source}", routes.post_github),
            web.post("/v1/signed/{source}", routes.post_signed),
        ]
    )
