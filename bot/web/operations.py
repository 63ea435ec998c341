"""Routes for whoever runs the bot. They hold no personal data."""

import hmac
from collections.abc import Callable

from aiohttp import web
from pydantic import BaseModel, Field

from bot import metrics
from bot.app import App
from bot.delivery.relay import Relay
from bot.formats.documents import checked, parse_json
from bot.jobs import JobRunner
from bot.web.body import read_body
from bot.web.scrape import Scrape
from domain.refusal import UnknownToken
from domain.sources import token_hash
from domain.time import SECOND


class _Advance(BaseModel):
    seconds: float = Field(ge=0, le=10 * 366 * 86_400)


def routes(app: App, connected: Callable[[], bool], runner: JobRunner, relay: Relay) -> list[web.RouteDef]:
    async def health(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def readiness(_: web.Request) -> web.Response:
        if app.db.failure:
            return web.json_response({"error": f"Saving fails: {app.db.failure}."}, status=503)
        if not connected():
            return web.json_response({"error": "Not connected to Discord."}, status=503)
        return web.json_response({"status": "ready"})

    async def advance_clock(request: web.Request) -> web.Response:
        if not hmac.compare_digest(token_hash(request.headers.get("Authorization", "")), clock_authorization):
            raise UnknownToken("That is not DAYKEEPER_CLOCK_TOKEN.")
        asked = checked(_Advance, parse_json(await read_body(request)))
        await runner.advance(round(asked.seconds * SECOND), lambda: relay.until_idle(seconds=10))
        return web.json_response({"offset": app.clock.offset / SECOND})

    app.db.on_commit = metrics.note_commit
    scrape = Scrape(app, connected)
    found = [web.get("/healthz", health), web.get("/readyz", readiness), web.get("/metrics", scrape.answer)]
    if app.settings.clock_token:
        clock_authorization = token_hash(f"Bearer {app.settings.clock_token.get_secret_value()}")
        found.append(web.post("/clock/advance", advance_clock))
    return found
