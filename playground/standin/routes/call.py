"""What a route is given, and the look-ups that most routes begin with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from playground.standin.errors import ApiError, InvalidForm, Json
from playground.standin.gateway import Intent
from playground.standin.limits import fields
from playground.standin.model import Upload
from playground.standin.permissions import Permission
from playground.standin.places import Channel, Server
from playground.standin.world import World


@dataclass(frozen=True)
class Call:
    world: World
    parts: Mapping[str, str]
    query: Mapping[str, str]
    payload: Any
    files: dict[str, Upload]

    @property
    def body(self) -> Json:
        return fields.mapping(self.payload, "body")

    def id(self, name: str) -> int:
        return snowflake(self.parts[name], f"{name}_id")

    def limit(self, default: int, most: int) -> int:
        limit = snowflake(self.query.get("limit", default), "limit")
        fields.integer(limit, "limit", 1, most)
        return limit

    def page(self, ids: list[int], limit: int, *, from_end: bool) -> list[int]:
        """The ascending ids that `before` and `after` select, starting next to whichever is given."""
        after = snowflake(self.query.get("after", 0), "after")
        before = snowflake(self.query.get("before", 2**64), "before")
        between = sorted(each for each in ids if after < each < before)
        backwards = "after" not in self.query and (from_end or "before" in self.query)
        return between[-limit:] if backwards else between[:limit]

    def server(self) -> Server:
        if not (server := self.world.servers.get(self.id("guild"))):
            raise ApiError(10004)
        return server

    def channel(self) -> Channel:
        if not (channel := self.world.channels.get(self.id("channel"))):
            raise ApiError(10003)
        if not channel.permissions_of(self.world.bot):
            raise ApiError(50001)
        return channel

    def require(self, channel: Channel, needed: Permission) -> None:
        if needed not in channel.permissions_of(self.world.bot):
            raise ApiError(50013)

    def require_intent(self, intent: Intent) -> None:
        if intent not in self.world.granted_intents:
            raise ApiError(50001)


# A route answers with JSON, or with None for "204 No Content".
Route = tuple[str, str, Callable[[Call], Any]]


def snowflake(value: object, path: str) -> int:
    if not str(value).isdecimal():
        raise InvalidForm(path, f'Value "{value}" is not snowflake.')
    return int(str(value))
