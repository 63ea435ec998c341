"""Routes about the bot itself: who it is, where it is, and its commands."""

from playground.standin import payloads
from playground.standin.errors import ApiError, Json
from playground.standin.limits import commands as command_limits
from playground.standin.routes.call import Call, Route, snowflake


def get_self(call: Call) -> Json:
    return payloads.user(call.world.bot) | {"mfa_enabled": False, "locale": "en-US"}


def get_application(call: Call) -> Json:
    return payloads.application(call.world)


def get_gateway(call: Call) -> Json:
    world = call.world
    logins = {"total": 1000, "remaining": world.logins_left, "reset_after": 14_400_000, "max_concurrency": 1}
    return {"url": world.gateway_url, "shards": world.shards, "session_start_limit": logins}


def get_commands(call: Call) -> list[Json]:
    if call.id("application") != call.world.application_id:
        raise ApiError(10002)
    return call.world.commands


def put_commands(call: Call) -> list[Json]:
    world = call.world
    known = {(command["name"], command["type"]): command["id"] for command in get_commands(call)}
    command_limits.check(call.payload)
    world.commands = []
    for sent in call.payload or []:
        command = {"type": 1, "description": ""} | {key: sent[key] for key in sent if sent[key] is not None}
        needed = command.get("default_member_permissions")
        command["default_member_permissions"] = None if needed is None else str(needed)
        command["id"] = known.get((command["name"], command["type"])) or str(world.ids.next())
        command |= {"application_id": str(world.application_id), "version": str(world.ids.next())}
        world.commands.append(command)
    world.tell_watchers("commands", world.commands)
    return world.commands


def list_servers(call: Call) -> list[Json]:
    world = call.world
    page = call.page(list(world.servers), call.limit(200, 200), from_end=False)
    return [
        {"id": str(server.id), "name": server.name, "icon": None, "banner": None, "features": []}
        | {"owner": False, "permissions": str(server.permissions_of(world.bot).value)}
        for server in map(world.servers.__getitem__, page)
    ]


def get_server(call: Call) -> Json:
    return payloads.server(call.server())


def leave_server(call: Call) -> None:
    call.world.remove_server(call.server())


def list_channels(call: Call) -> list[Json]:
    return [payloads.channel(channel) for channel in call.server().channels if not channel.parent]


def get_user(call: Call) -> Json:
    if not (user := call.world.user(call.id("user"))):
        raise ApiError(10013)
    return payloads.user(user)


def open_dm(call: Call) -> Json:
    """Works even where DMs are closed: only sending finds that out."""
    if not (person := call.world.people.get(snowflake(call.body.get("recipient_id"), "recipient_id"))):
        raise ApiError(10013)
    return payloads.channel(person.dm)


ROUTES: list[Route] = [
    ("GET", "/users/@me", get_self),
    ("GET", "/users/@me/guilds", list_servers),
    ("DELETE", "/users/@me/guilds/{guild}", leave_server),
    ("POST", "/users/@me/channels", open_dm),
    ("GET", "/users/{user}", get_user),
    ("GET", "/oauth2/applications/@me", get_application),
    ("GET", "/applications/@me", get_application),
    ("GET", "/gateway/bot", get_gateway),
    ("GET", "/applications/{application}/commands", get_commands),
    ("PUT", "/applications/{application}/commands", put_commands),
    ("GET", "/guilds/{guild}", get_server),
    ("GET", "/guilds/{guild}/channels", list_channels),
]
