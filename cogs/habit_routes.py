from dataclasses import replace

from aiohttp import web

from bot.client import Daykeeper
from bot.formats.device import read_device, zone_in
from bot.formats.documents import parse_json
from bot.formats.overrides import read_override
from bot.services.flows import device_reports
from bot.services.habits import battery, preferences
from bot.web.server import Post
from domain.refusal import TooLarge
from domain.sources import SourceKind

# These bodies are read on the event loop, and a true one is a few lines.
LARGEST_BODY = 64 * 1024
_NO_DEVICE = "No device has reported yet; POST /v1/device takes a report."


class HabitRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._web = bot.web

    async def post_device(self, request: web.Request) -> web.Response:
        post = await self._web.post(request, SourceKind.ACTIVITYWATCH, SourceKind.PHONE)
        document = _document(post)
        report, zone = read_device(document, post.member.zone, self._app.clock.now()), zone_in(document)
        if post.source.kind is SourceKind.ACTIVITYWATCH:
            post = replace(post, delivery=replace(post.delivery, shows_life=False))
        return await self._web.save(post, lambda call: device_reports.take(call, post.source, report, zone))

    async def get_device(self, request: web.Request) -> web.Response:
        sender = await self._web.sender(request)
        device = await self._app.ask(sender.member.id, battery.device_as_json)
        return web.json_response(device) if device else web.json_response({"error": _NO_DEVICE}, status=404)

    async def post_override(self, request: web.Request) -> web.Response:
        post = await self._web.post(request)
        choice = read_override(_document(post), post.member.zone, self._app.clock.now())
        return await self._web.save(post, lambda call: preferences.take_override(call, choice))

    async def get_preferences(self, request: web.Request) -> web.Response:
        sender = await self._web.sender(request)
        return web.json_response(await self._app.ask(sender.member.id, preferences.preferences_as_json))


def _document(post: Post) -> object:
    if len(post.body) > LARGEST_BODY:
        raise TooLarge(f"The body is over this route's limit of {LARGEST_BODY // 1024} KiB.")
    return parse_json(post.body)


async def setup(bot: Daykeeper) -> None:
    routes = HabitRoutes(bot)
    bot.web.add_routes(
        [
            web.post("/v1/device", routes.post_device),
            web.get("/v1/device", routes.get_device),
            web.post("/v1/overrides", routes.post_override),
            web.get("/v1/preferences", routes.get_preferences),
        ]
    )
