"""A local Discord, on loopback, that an unpatched discord.py bot can be pointed at."""

import asyncio
from typing import Self

from aiohttp import web

from playground.standin.errors import ApiError
from playground.standin.gateway import GatewayServer
from playground.standin.interaction import InteractionStore
from playground.standin.model import DiscordState, Guild
from playground.standin.person import Person
from playground.standin.rest import Fault, RateLimited, RecordedRequest, RestServer
from playground.standin.routes import channels, guilds, interactions

ROUTES = [*guilds.ROUTES, *channels.ROUTES, *interactions.ROUTES]
_MAX_REQUEST_BYTES = 128 * 1024 * 1024


class StandIn(DiscordState):
    """The object that a test drives.

    `fail`, `hang` and `drop` inject faults. Their `path` is a regular expression, searched for in the path
    after /api/v10. Each returns an event that is set when a request meets the fault.
    """

    owner: Person

    def __init__(
        self, rate_limits: bool = True, bot_name: str = "Daykeeper", write_window: float = 5
    ) -> None:
        super().__init__(bot_name)
        self.gateway = GatewayServer(self)
        self.interactions = InteractionStore(self.gateway)
        self.owner = self.add_person("Owner")
        self._rest = RestServer(self, self.interactions, rate_limits, write_window)
        app = web.Application(client_max_size=_MAX_REQUEST_BYTES)
        self._rest.add_routes(app, ROUTES)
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
    def requests(self) -> list[RecordedRequest]:
        return list(self._rest.requests)

    def add_person(self, name: str, guild: Guild | None = None, username: str = "") -> Person:
        person = Person(self, self.interactions, name, username)
        if guild:
            guild.add_member(person)
        return person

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
        """Answers with an error."""
        error = RateLimited(retry_after, scope) if status == 429 else ApiError(code, status=status)
        error.excused = True
        return self._add_fault(Fault(method, path, error, after_accepting, times))

    def hang(self, method: str, path: str, after_accepting: bool = True, times: float = 1) -> asyncio.Event:
        """Never answers."""
        return self._add_fault(Fault(method, path, "hang", after_accepting, times))

    def drop(self, method: str, path: str, after_accepting: bool = True, times: float = 1) -> asyncio.Event:
        """Closes the connection without answering."""
        return self._add_fault(Fault(method, path, "drop", after_accepting, times))

    def mend(self) -> None:
        """Cancels every fault that has not happened yet."""
        self._rest.faults.clear()

    async def close_gateway(self, code: int = 4000) -> None:
        await self.gateway.close(code)

    def _add_fault(self, fault: Fault) -> asyncio.Event:
        self._rest.faults.append(fault)
        return fault.hit
