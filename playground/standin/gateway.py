"""The WebSocket side: logins, heartbeats, events by intent and shard, and resuming."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntFlag
from typing import TYPE_CHECKING, Any

from aiohttp import WSMsgType, web

from playground.standin import payloads
from playground.standin.errors import Json
from playground.standin.ids import shard_of

if TYPE_CHECKING:
    from playground.standin.world import World

DISPATCH, HEARTBEAT, IDENTIFY, PRESENCE, RESUME, REQUEST_MEMBERS = 0, 1, 2, 3, 6, 8
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11

_REPLAYABLE_EVENTS = 1000
_ENDS_THE_SESSION = {1000, 1001, 4004, 4007, 4009, 4010, 4011, 4012, 4013, 4014}


class Intent(IntFlag):
    none = 0
    guilds = 1 << 0
    members = 1 << 1
    voice_states = 1 << 7
    presences = 1 << 8
    guild_messages = 1 << 9
    dm_messages = 1 << 12
    message_content = 1 << 15


PRIVILEGED = Intent.members | Intent.presences | Intent.message_content


class _Close(Exception):
    def __init__(self, code: int) -> None:
        self.code = code


@dataclass(eq=False)
class Connection:
    socket: web.WebSocketResponse
    session: Session | None = None
    # Events come from synchronous code, and must keep their order.
    outgoing: asyncio.Queue[str] = field(default_factory=asyncio.Queue)

    def send(self, op: int, data: Any = None) -> None:
        self.outgoing.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    async def write_forever(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_str(await self.outgoing.get())


@dataclass(eq=False)
class Session:
    intents: Intent
    shard: list[int]
    connection: Connection | None
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    sequence: int = 0
    recent: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=_REPLAYABLE_EVENTS))

    def holds(self, server_id: int | None) -> bool:
        return shard_of(server_id, self.shard[1]) == self.shard[0]

    def dispatch(self, name: str, data: Json) -> None:
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": name, "s": self.sequence, "d": data})
        self.recent.append((self.sequence, frame))
        if self.connection:
            self.connection.outgoing.put_nowait(frame)


class Gateway:
    def __init__(self, world: World) -> None:
        self._world = world
        self._sessions: dict[str, Session] = {}
        self.connections: set[Connection] = set()
        self.heartbeat_seconds = 41.25
        self._next_identify = 0.0

    @property
    def connected_shards(self) -> list[int]:
        """A shard that two processes hold is listed twice: Discord allows that, and sends to both."""
        return sorted(session.shard[0] for session in self._sessions.values() if session.connection)

    def dispatch(
        self,
        name: str,
        data: Json,
        intent: Intent,
        server_id: int | None,
        without_content: Json | None = None,
    ) -> list[Connection]:
        """Sends an event to the sessions that asked for it; returns the connections that it went to."""
        if server_id and server_id not in self._world.servers:
            return []
        reached = []
        for session in self._sessions.values():
            if intent in session.intents and session.holds(server_id):
                may_read = Intent.message_content in session.intents
                session.dispatch(name, data if may_read else without_content or data)
                if session.connection:
                    reached.append(session.connection)
        return reached

    async def close(self, code: int) -> None:
        await asyncio.gather(*(self._close(connection, code) for connection in list(self.connections)))

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        connection = Connection(web.WebSocketResponse(timeout=1, compress=False))
        await connection.socket.prepare(request)
        self.connections.add(connection)
        writer = asyncio.create_task(connection.write_forever())
        connection.send(HELLO, {"heartbeat_interval": int(self.heartbeat_seconds * 1000)})
        try:
            await self._read(connection)
        except _Close as closing:
            await self._close(connection, closing.code)
        finally:
            writer.cancel()
            self._detach(connection, None)
        return connection.socket

    async def _read(self, connection: Connection) -> None:
        while True:
            try:
                frame = await connection.socket.receive(timeout=self.heartbeat_seconds * 1.5)
            except TimeoutError:
                raise _Close(4009) from None
            if frame.type is not WSMsgType.TEXT:
                self._detach(connection, frame.data if frame.type is WSMsgType.CLOSE else None)
                return
            try:
                payload = json.loads(frame.data)
                self._receive(connection, payload["op"], payload.get("d"))
            except (ValueError, KeyError, TypeError):
                raise _Close(4002) from None

    async def _close(self, connection: Connection, code: int) -> None:
        self._detach(connection, code)
        await connection.socket.close(code=code)

    def _detach(self, connection: Connection, code: int | None) -> None:
        self.connections.discard(connection)
        if (session := connection.session) and session.connection is connection:
            session.connection = None
            if code in _ENDS_THE_SESSION:
                del self._sessions[session.id]

    def _receive(self, connection: Connection, op: int, data: Any) -> None:
        if op == HEARTBEAT:
            connection.send(HEARTBEAT_ACK)
        elif op in (IDENTIFY, RESUME):
            if connection.session:
                raise _Close(4005)
            if data["token"] != self._world.token:
                raise _Close(4004)
            (self._identify if op == IDENTIFY else self._resume)(connection, data)
        elif not connection.session:
            raise _Close(4003)
        elif op == REQUEST_MEMBERS:
            self._send_members(connection.session, data)
        elif op != PRESENCE:
            raise _Close(4001)

    def _identify(self, connection: Connection, data: Json) -> None:
        world = self._world
        world.identifies += 1
        if world.logins_left <= 0:  # Discord resets the token of a bot that has used up its logins.
            raise _Close(4004)
        if time.monotonic() < self._next_identify:
            connection.send(INVALID_SESSION, False)
            return
        self._next_identify = time.monotonic() + world.identify_interval
        world.logins_left -= 1
        session = Session(Intent(data["intents"]), data.get("shard") or [0, 1], connection)
        if session.intents & PRIVILEGED & ~world.granted_intents:
            raise _Close(4014)
        if not 0 <= session.shard[0] < session.shard[1]:
            raise _Close(4010)
        for old in list(self._sessions.values()):
            if not old.connection and old.shard == session.shard:
                del self._sessions[old.id]
        connection.session = self._sessions[session.id] = session
        servers = [server for server in world.servers.values() if session.holds(server.id)]
        ready = {
            "v": 10,
            "user": payloads.user(world.bot),
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": world.gateway_url,
            "shard": session.shard,
            "application": {key: payloads.application(world)[key] for key in ("id", "flags")},
        }
        session.dispatch("READY", ready)
        if Intent.guilds in session.intents:
            for server in servers:
                session.dispatch("GUILD_CREATE", payloads.server_on_gateway(server))

    def _resume(self, connection: Connection, data: Json) -> None:
        session = self._sessions.get(data["session_id"])
        seen = data["seq"] or 0
        if not session or session.sequence - seen > len(session.recent):
            connection.send(INVALID_SESSION, False)
            return
        connection.session, session.connection = session, connection
        for sequence, frame in session.recent:
            if sequence > seen:
                connection.outgoing.put_nowait(frame)
        session.dispatch("RESUMED", {})

    def _send_members(self, session: Session, data: Json) -> None:
        server = self._world.servers[int(data["guild_id"])]
        if not session.holds(server.id):
            return
        wanted = {int(user_id) for user_id in data.get("user_ids") or server.members}
        found = [user for user in server.search(data.get("query") or "") if user.id in wanted]
        members = [payloads.member(server, user) for user in found[: data.get("limit") or None]]
        chunk = {"guild_id": str(server.id), "members": members, "chunk_index": 0, "chunk_count": 1}
        session.dispatch("GUILD_MEMBERS_CHUNK", chunk | {"nonce": data.get("nonce")})
