from aiohttp import web

from bot.client import Daykeeper
from bot.formats.memories import MAX_MEMORIES, read_body
from bot.services.flows import remembering
from bot.services.memory import views
from domain.refusal import Refusal
from domain.text import storable

LARGEST_READ_INLINE = 8 * 1024
DEFAULT_LIMIT = 10


class MemoryRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._web = bot.web

    async def post(self, request: web.Request) -> web.Response:
        post = await self._web.post(request)
        given = (post.body, post.member.zone, self._app.clock.now())
        large = len(post.body) > LARGEST_READ_INLINE
        read = await self._app.parser.run(read_body, *given) if large else read_body(*given)
        return await self._web.save(post, lambda call: remembering.take_memories(call, read))

    async def get(self, request: web.Request) -> web.Response:
        sender = await self._web.sender(request)
        query, limit = storable(request.query.get("q", "")), _limit(request.query.get("limit", ""))
        vector = await self._app.embedder.vector_of(query) if query else None
        return web.json_response(await self._app.ask(sender.member.id, views.as_json, query, limit, vector))


def _limit(typed: str) -> int:
    typed = typed.strip() or str(DEFAULT_LIMIT)
    if not (typed.isascii() and typed.isdecimal() and int(typed[:12])):
        raise Refusal("`limit` must be a whole number from 1.")
    return min(int(typed[:12]), MAX_MEMORIES)


async def setup(bot: Daykeeper) -> None:
    routes = MemoryRoutes(bot)
    bot.web.add_routes([web.post("/v1/memories", routes.post), web.get("/v1/memories", routes.get)])
