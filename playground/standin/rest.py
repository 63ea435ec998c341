"""The way of every REST request: recorded, checked for its token and rate, routed, and perhaps failed."""

import asyncio
import json
import re
import zlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from aiohttp import BodyPartReader, web

from playground.standin.errors import ApiError, InvalidForm
from playground.standin.faults import Fault, Faults
from playground.standin.model import Upload
from playground.standin.rate_limits import RateLimited, RateLimits
from playground.standin.routes import application, interactions, members, messages, threads
from playground.standin.routes.call import Call
from playground.standin.world import World

PREFIX = "/api/v10"
ROUTE_MODULES = (application, members, messages, threads, interactions)
_REQUESTS_KEPT = 20_000


@dataclass
class Request:
    """`status` is None until the answer, and for good where none was sent."""

    method: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    body: Any = None
    status: int | None = None
    route: str = ""
    response: Any = field(default=None, repr=False)


class Rest:
    def __init__(self, world: World, rate_limits: bool, write_window: float) -> None:
        self._world = world
        self._limits = RateLimits(write_window)
        self.rate_limits = rate_limits
        self.faults = Faults()
        self.requests: deque[Request] = deque(maxlen=_REQUESTS_KEPT)
        self.closing = asyncio.Event()

    def add_routes(self, app: web.Application) -> None:
        for module in ROUTE_MODULES:
            for method, route, handler in module.ROUTES:
                app.router.add_route(method, PREFIX + route, partial(self._serve, route, handler))
        app.router.add_route("*", "/api/{rest:.*}", partial(self._serve, "", self._unknown))
        app.router.add_get("/attachments/{id:\\d+}/{name}", self._serve_file)

    async def _serve(self, route: str, handler: Callable[[Call], Any], http: web.Request) -> web.Response:
        record = Request(http.method, http.path.removeprefix(PREFIX), dict(http.query), route=route)
        self.requests.append(record)
        headers = {"Via": "1.1 standin"}
        try:
            record.body, files = await _read(http)
            if not route.startswith(("/interactions", "/webhooks")):
                headers |= self._admit(http, route)
            call = Call(self._world, http.match_info, http.query, record.body, files)
            if fault := self.faults.take(record.method, record.path):
                await self._suffer(fault, http, lambda: self._accept(record, handler, call))
                return web.Response(status=504)
            record.response = handler(call)
            record.status = 204 if record.response is None else 201 if handler is threads.create else 200
        except ApiError as error:
            self._note(record, error)
            record.status, record.response = error.status, error.body()
            headers |= error.headers if isinstance(error, RateLimited) else {}
        if record.response is None:
            return web.Response(status=204, headers=headers)
        # discord.py takes a Content-Type with a charset for text.
        headers["Content-Type"] = "application/json"
        return web.Response(status=record.status, body=json.dumps(record.response).encode(), headers=headers)

    def _admit(self, http: web.Request, route: str) -> dict[str, str]:
        if http.headers.get("Authorization") != f"Bot {self._world.token}":
            raise ApiError(0, status=401)
        bucket = f"{zlib.crc32(f'{http.method} {route}'.encode()):08x}"
        writes = http.method != "GET" and "/messages" in route
        return self._limits.admit(
            bucket, http.match_info["channel"] if writes else None, enforced=self.rate_limits
        )

    def _accept(self, record: Request, handler: Callable[[Call], Any], call: Call) -> None:
        try:
            handler(call)
        except ApiError as error:
            self._note(record, error)

    async def _suffer(self, fault: Fault, http: web.Request, accept: Callable[[], None]) -> None:
        if fault.after_accepting:
            accept()
        fault.hit.set()
        if isinstance(fault.outcome, ApiError):
            raise fault.outcome.with_traceback(None)
        if fault.outcome == "hang":
            await self.closing.wait()
        if http.transport:
            http.transport.close()

    def _note(self, record: Request, error: ApiError) -> None:
        if error.status in (400, 413) and not error.excused:
            self._world.violations.append(f"{record.method} {record.route or record.path}: {error}")

    def _unknown(self, call: Call) -> None:
        self._world.violations.append(f"The stand-in has no such route: /{call.parts['rest']}")
        raise ApiError(0, status=404)

    async def _serve_file(self, http: web.Request) -> web.Response:
        if not (attachment := self._world.attachments.get(int(http.match_info["id"]))):
            raise web.HTTPNotFound
        return web.Response(body=attachment.data, content_type="application/octet-stream")


async def _read(http: web.Request) -> tuple[Any, dict[str, Upload]]:
    """The JSON of a request, and its files by their index."""
    if http.content_type != "multipart/form-data":
        return _parse(await http.read()), {}
    body, files = None, {}
    async for part in await http.multipart():
        if not isinstance(part, BodyPartReader):
            raise InvalidForm("files", "Parts cannot be nested.")
        data = bytes(await part.read())
        if part.name == "payload_json":
            body = _parse(data)
        elif (index := re.fullmatch(r"files\[(\d+)\]", part.name or "")) and part.filename:
            files[index[1]] = Upload(part.filename, data)
        else:
            raise InvalidForm("files", f"Expected payload_json or files[n], not {part.name!r}.")
    return body, files


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data) if data else None
    except ValueError:
        raise ApiError(50109) from None
