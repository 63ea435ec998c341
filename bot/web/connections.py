"""A cap on open connections, which aiohttp lacks. Each costs memory and a file descriptor."""

import asyncio
import json
from collections.abc import Callable
from typing import cast

from bot.web.shedding import SHED, Reason, Shed

MOST_CONNECTIONS = 512
READ_AT_ONCE = 16 * 1024  # asyncio's own 256 KiB for each would be more than all bodies may hold


class Connections:
    """A newcomer takes the place of the one that has gone longest without a request."""

    def __init__(self) -> None:
        self._idle: dict[asyncio.BaseTransport, bool] = {}  # longest first; True once it has been answered
        self._busy: set[asyncio.BaseTransport] = set()
        self.buffer = memoryview(bytearray(READ_AT_ONCE))  # one for all: each read is copied out at once

    def counting(self, protocol: Callable[[], asyncio.Protocol]) -> Callable[[], asyncio.BaseProtocol]:
        return lambda: _Counted(protocol(), self)

    def opened(self, transport: asyncio.BaseTransport) -> None:
        self._idle[transport] = False
        if len(self._idle) + len(self._busy) > MOST_CONNECTIONS:
            oldest = cast(asyncio.Transport, next(iter(self._idle)))
            if not self._idle.pop(oldest):
                oldest.write(_refusal())
            oldest.abort()
            SHED.labels(Reason.CONNECTIONS).inc()

    def closed(self, transport: asyncio.BaseTransport) -> None:
        self._idle.pop(transport, None)
        self._busy.discard(transport)

    def request_began(self, transport: asyncio.BaseTransport | None) -> None:
        if transport in self._idle:
            del self._idle[transport]
            self._busy.add(transport)

    def request_ended(self, transport: asyncio.BaseTransport | None) -> None:
        if transport in self._busy:
            self._busy.remove(transport)
            self._idle[transport] = True


class _Counted(asyncio.BufferedProtocol):
    def __init__(self, inner: asyncio.Protocol, connections: Connections) -> None:
        self._inner = inner
        self._connections = connections

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._inner.connection_made(transport)
        self._connections.opened(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.closed(self._transport)
        self._inner.connection_lost(exc)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._connections.buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._inner.data_received(bytes(self._connections.buffer[:nbytes]))

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()


def _refusal() -> bytes:
    shed = Shed(Reason.CONNECTIONS)
    body = json.dumps({"error": str(shed)})
    return (
        f"HTTP/1.1 {shed.status} Service Unavailable\r\nRetry-After: {shed.retry_seconds}\r\n"
        f"Connection: close\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()
