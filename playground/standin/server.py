"""A local Discord, on loopback, that an unpatched discord.py bot can be pointed at."""

import asyncio
from typing import Self

from aiohttp import web

from playground.standin.errors import ApiError
from playground.standin.faults import Fault
from playground.standin.rate_limits import RateLimited
from playground.standin.rest import Request, Rest
from playground.standin.world import World

_LARGEST_REQUEST = 128 * 1024 * 1024


class StandIn(World):
    """The `path` of a fault is a regular expression, searched for in the path after /api/v10."""

    def __init__(
        self, rate_limits: bool = True, bot_name: str = "Daykeeper", write_window: float = 5
    ) -> None:
        super().__init__(bot_name)
        self._rest = Rest(self, rate_limits, write_window)
        app = web.Application(client_max_size=_LARGEST_REQUEST)
        self._rest.add_routes(app)
        for path in ("/gateway", "/gateway/"):
            app.router.add_get(path, self.gateway.serve)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.base_url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._rest.closing.set()
        await self.gateway.close(1001)
        await self._runner.cleanup()

    @property
    def requests(self) -> list[Request]:
        return list(self._rest.requests)

    def fail(
        self,
        method: str,
        path: str,
        status: int = 503,
        code: int = 0,
        times: float = 1,
        *,
        after_accepting: bool = False,
        retry_after: float = 0.1,
        scope: str = "shared",
    ) -> asyncio.Event:
        error = RateLimited(retry_after, scope) if status == 429 else ApiError(code, status=status)
        error.excused = True
        return self._rest.faults.add(Fault(method, path, error, after_accepting, times))

    def hang(self, method: str, path: str, after_accepting: bool = True, times: float = 1) -> asyncio.Event:
        return self._rest.faults.add(Fault(method, path, "hang", after_accepting, times))

    def drop(self, method: str, path: str, after_accepting: bool = True, times: float = 1) -> asyncio.Event:
        return self._rest.faults.add(Fault(method, path, "drop", after_accepting, times))

    def mend(self) -> None:
        """Calls off every fault that has not happened yet."""
        self._rest.faults.clear()

    async def close_gateway(self, code: int = 4000) -> None:
        await self.gateway.close(code)
