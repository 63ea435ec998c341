"""Routes about a server's members and roles."""

from playground.standin import payloads
from playground.standin.errors import ApiError, Json
from playground.standin.gateway import Intent
from playground.standin.limits import fields
from playground.standin.routes.call import Call, Route


def get(call: Call) -> Json:
    server = call.server()
    if not (user := server.members.get(call.id("user"))):
        raise ApiError(10007)
    return payloads.member(server, user)


def list_all(call: Call) -> list[Json]:
    server = call.server()
    call.require_intent(Intent.members)
    page = call.page(list(server.members), call.limit(1, 1000), from_end=False)
    return [payloads.member(server, server.members[each]) for each in page]


def search(call: Call) -> list[Json]:
    server = call.server()
    fields.text(call.query.get("query"), "query", 100, required=True)
    found = server.search(call.query["query"])[: call.limit(1, 1000)]
    return [payloads.member(server, user) for user in found]


def list_roles(call: Call) -> list[Json]:
    return [payloads.role(role) for role in call.server().roles]


def get_voice_state(call: Call) -> Json:
    user = call.world.user(call.id("user"))
    if not user or not (state := call.server().voice.get(user)):
        raise ApiError(10065)
    return payloads.voice_state(state) | payloads.voice_state_context(state)


ROUTES: list[Route] = [
    ("GET", "/guilds/{guild}/members", list_all),
    ("GET", "/guilds/{guild}/members/search", search),
    ("GET", "/guilds/{guild}/members/{user}", get),
    ("GET", "/guilds/{guild}/roles", list_roles),
    ("GET", "/guilds/{guild}/voice-states/{user}", get_voice_state),
]
