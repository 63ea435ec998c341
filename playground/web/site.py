"""The routes behind the page."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler

from playground.controls import Controls
from playground.process import BotFailed
from playground.stage import Stage
from playground.standin.errors import ClientRefusal
from playground.standin.person import Person
from playground.web.chat import Chat
from playground.web.feed import Feed
from playground.web.guard import add_headers, guard

_STATIC = Path(__file__).parent.parent / "static"
# Spelt out, because the Windows registry can make `mimetypes` call a script plain text.
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# Any other attachment is a download, so that an uploaded page or SVG never runs here.
_PICTURES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp"}
_LARGEST_BODY = 64 * 1024 * 1024

_CHAT_ACTIONS = (
    "say|command|autocomplete|press|choose|submit|use_menu|edit|delete|dismiss|join_voice|deafen|leave_voice"
)
_CONTROLS = (
    "arrive|load_week|load_month|live_hour|drain_battery|load_campaign|"
    "move_clock|next_morning|kill|start|start_afresh"
)


class Site:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._chats = {person: Chat(stage, person) for person in stage.cast}
        self._feeds: set[Feed] = set()

    def application(self) -> web.Application:
        middlewares = [guard(self._stage.notes.secret), _explain_failures]
        app = web.Application(middlewares=middlewares, client_max_size=_LARGEST_BODY)
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._close_feeds)
        app.router.add_get("/", _page_file)
        app.router.add_get(r"/static/{name:(\w+/)?\w+\.(css|js|svg)}", _page_file)
        app.router.add_get("/api/feed", self._feed)
        app.router.add_get(r"/api/files/{id:\d+}", self._attachment)
        app.router.add_post(f"/api/chat/{{action:{_CHAT_ACTIONS}}}", self._chat)
        app.router.add_post(f"/api/controls/{{action:{_CONTROLS}}}", self._control)
        app.router.add_post("/api/export", self._export)
        app.router.add_post("/api/side", self._side)
        app.router.add_post("/api/tour", self._tour)
        app.router.add_post("/api/log", self._log)
        return app

    async def _feed(self, request: web.Request) -> web.WebSocketResponse:
        feed = Feed(self._stage, self._person(request))
        self._feeds.add(feed)
        try:
            return await feed.serve(request)
        finally:
            self._feeds.remove(feed)

    async def _close_feeds(self, _: web.Application) -> None:
        for feed in list(self._feeds):
            if feed.socket.prepared:
                await feed.socket.close(code=aiohttp.WSCloseCode.GOING_AWAY)

    async def _attachment(self, request: web.Request) -> web.Response:
        if not (file := self._stage.discord.attachments.get(int(request.match_info["id"]))):
            raise web.HTTPNotFound
        headers = {"Cache-Control": "private, max-age=86400"}
        if picture := _PICTURES.get(file.filename.rpartition(".")[2].lower()):
            return web.Response(body=file.data, content_type=f"image/{picture}", headers=headers)
        return web.Response(body=file.data, headers=headers | {"Content-Disposition": "attachment"})

    async def _chat(self, request: web.Request) -> web.Response:
        return web.json_response(await _act(self._chats[self._person(request)], request))

    async def _control(self, request: web.Request) -> web.Response:
        return web.json_response({"said": await _act(self._controls(request), request)})

    async def _export(self, request: web.Request) -> web.Response:
        return web.json_response({"said": await self._controls(request).take_export(await request.read())})

    async def _side(self, request: web.Request) -> web.Response:
        person, channel = self._controls(request).side((await request.json())["side"])
        return web.json_response({"person": str(person.id), "channel": str(channel.id)})

    async def _tour(self, request: web.Request) -> web.Response:
        self._stage.notes.tour_step = int((await request.json())["step"])
        self._stage.announce()
        return web.json_response({})

    async def _log(self, _: web.Request) -> web.Response:
        return web.json_response({"log": self._stage.bot.log, "violations": self._stage.discord.violations})

    def _person(self, request: web.Request) -> Person:
        cast = list(self._stage.cast)
        return next((person for person in cast if str(person.id) == request.query.get("as")), cast[0])

    def _controls(self, request: web.Request) -> Controls:
        try:
            zone = ZoneInfo(request.query.get("zone", "UTC"))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo("UTC")
        return Controls(self._stage, self._person(request), zone)


async def _act(target: Chat | Controls, request: web.Request) -> Any:
    action: Callable[..., Awaitable[Any]] = getattr(target, request.match_info["action"])
    try:
        acting = action(**await request.json())
    except (ValueError, TypeError) as error:
        raise ClientRefusal(f"That request is malformed: {error}") from None
    return await acting


async def _page_file(request: web.Request) -> web.FileResponse:
    path = _STATIC / request.match_info.get("name", "index.html")
    return web.FileResponse(path, headers={"Content-Type": f"{_PAGE_TYPES[path.suffix]}; charset=utf-8"})


@web.middleware
async def _explain_failures(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (ClientRefusal, TimeoutError) as refusal:
        raise web.HTTPBadRequest(text=str(refusal)) from None
    except web.HTTPRequestEntityTooLarge:
        raise web.HTTPBadRequest(text="That is too large for the playground: 64 MiB at most.") from None
    except BotFailed:
        raise web.HTTPBadGateway(text="The bot failed. Its log says why.") from None
    except aiohttp.ClientError:
        raise web.HTTPBadGateway(text="The bot went away in the middle of that.") from None
