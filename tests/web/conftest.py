"""The real webhook server in the test's own process, so that a test can hold its parts still."""

import asyncio
import json
from dataclasses import replace

import pytest

from bot.discord_io.client import Daykeeper
from playground.process import free_port
from tests.support.live import Answer
from tests.support.spans import WORK


def spans(count=1, title=""):
    span = {"start": "2026-03-04T09:00", "seconds": 60, "app": WORK, "title": title}
    return json.dumps({"spans": [span] * count}).encode()


ONE_SPAN = spans()


class Connection:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, token, body, length=None, route="POST /v1/activity", headers=""):
        head = f"{route} HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {token}\r\n{headers}"
        self.writer.write(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
        return self

    async def answer(self):
        async with asyncio.timeout(30):
            first, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines)
            body = await self.reader.readexactly(int(headers["Content-Length"]))
        return Answer(int(first.split()[1]), json.loads(body), headers)


class Server:
    def __init__(self, app):
        self.port = free_port()
        self.app = replace(app, settings=app.settings.model_copy(update={"port": self.port, "rate_limit": 0}))
        self.client = Daykeeper(self.app)
        self.web = self.client.web
        self.load = self.web._load
        self.lines = []

    async def connect(self):
        self.lines.append(Connection(*await asyncio.open_connection("127.0.0.1", self.port)))
        return self.lines[-1]

    async def begin(self, token, body=ONE_SPAN, **how):
        return (await self.connect()).send(token, body, **how)

    async def ask(self, token, body=ONE_SPAN, **how):
        return await (await self.begin(token, body, **how)).answer()

    def disconnect(self):
        for line in self.lines:
            line.writer.transport.abort()


@pytest.fixture
async def server(app):
    server = Server(app)
    await server.client.load_cogs()
    await server.web.start()
    yield server
    server.disconnect()
    await server.web.stop()
