"""Generates HTTP load from a small process of its own. Each sender posts again once it is answered."""

import asyncio
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

SECONDS_APART = 12
_LENGTH = re.compile(rb"content-length: *(\d+)")
_MAX_WAIT = 60


@dataclass
class Sender:
    path: str
    token: str = ""
    # The bodies are sent in turn. In each, {number} counts the posts, and {start} and {iso} move on with it.
    bodies: Sequence[str] = ()
    file: str = ""  # if set, this file is sent instead of the bodies
    stalls: bool = False  # whether the body's last byte is held back
    first_start: int = 0
    number: int = 0
    pause: float = 0
    acknowledged: list[int] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    statuses: dict[str, int] = field(default_factory=dict)


async def send(port: int, senders: Sequence[Sender], seconds: float) -> tuple[list[Sender], float]:
    """Returns the senders with their results added, and the seconds until the last was answered."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", __file__, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await process.communicate(json.dumps([port, list(map(asdict, senders)), seconds]).encode())
    results, took = json.loads(output)
    return [Sender(**each) for each in results], took


class _Connection:
    """One sender's connection, with no more of HTTP than these servers need."""

    def __init__(self, port: int, sender: Sender, files: dict[str, bytes]) -> None:
        self._port, self._sender, self._file = port, sender, files.get(sender.file)
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._head = (
            f"POST {sender.path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
            f"Authorization: Bearer {sender.token}\r\nContent-Length: %d\r\n\r\n"
        ).encode()

    async def post_until(self, end: float) -> None:
        sender, statuses = self._sender, Counter(self._sender.statuses)
        while (began := time.perf_counter()) < end:
            try:
                async with asyncio.timeout(end - began + (0 if sender.stalls else _MAX_WAIT)):
                    status = await self._post()
            except (OSError, EOFError):
                status = "none"
                self._close()
            statuses[status] += 1
            if status.startswith("2"):
                sender.acknowledged.append(sender.number)
                sender.waits.append(time.perf_counter() - began)
            sender.number += 1
            if sender.pause:
                await asyncio.sleep(sender.pause)
        sender.statuses = dict(statuses)
        self._close()

    async def _post(self) -> str:
        reader, writer = self._streams = self._streams or await asyncio.open_connection(
            "127.0.0.1", self._port
        )
        body = self._file or self._next_body()
        writer.write(self._head % len(body) + (body[:-1] if self._sender.stalls else body))
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(length[1]) if (length := _LENGTH.search(head)) else 0)
        if b"connection: close" in head or self._sender.stalls:
            self._close()
        return head[9:12].decode()

    def _next_body(self) -> bytes:
        number, bodies = self._sender.number, self._sender.bodies
        start = self._sender.first_start + number * SECONDS_APART
        body = bodies[number % len(bodies)].replace("{number}", str(number)).replace("{start}", str(start))
        if "{iso}" in body:
            body = body.replace("{iso}", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start)))
        return body.encode()

    def _close(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
            self._streams = None


async def _run(port: int, senders: list[Sender], files: dict[str, bytes], seconds: float) -> float:
    began = time.perf_counter()
    await asyncio.gather(
        *(_Connection(port, sender, files).post_until(began + seconds) for sender in senders)
    )
    return time.perf_counter() - began


def _main() -> None:
    port, plans, seconds = json.load(sys.stdin)
    senders = [Sender(**plan) for plan in plans]
    files = {name: Path(name).read_bytes() for name in {sender.file for sender in senders} if name}
    took = asyncio.run(_run(port, senders, files, seconds))
    json.dump([list(map(asdict, senders)), took], sys.stdout)


if __name__ == "__main__":
    _main()
