"""Plays a member's activity tracker: gets a webhook token the way a member does, and posts with it."""

import io
import json
import re
import secrets

import aiohttp

from playground.stage import Stage
from playground.standin.errors import ClientRefusal, Json
from playground.standin.person import Person

_TOKEN = re.compile(r"dk_[A-Za-z0-9_-]+")


async def post(stage: Stage, person: Person, zone: str, path: str, body: bytes) -> int:
    """Returns how many spans the bot accepted."""
    return int((await _request(stage, person, zone, path, body))["accepted"])


async def report_battery(stage: Stage, person: Person, zone: str, percent: int, on_battery: bool) -> None:
    report = {"device": "made-up laptop", "battery_percent": percent, "on_battery": on_battery}
    await _request(stage, person, zone, "/v1/device", json.dumps(report).encode())


async def meter(stage: Stage, person: Person, zone: str) -> int:
    return int((await _request(stage, person, zone, "/v1/days/today", None))["meter"])


async def _request(stage: Stage, person: Person, zone: str, path: str, body: bytes | None) -> Json:
    async with aiohttp.ClientSession(stage.bot.url) as session:
        for _ in range(2):
            token = await connect(stage, person, zone)
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            method, data = ("GET", None) if body is None else ("POST", io.BytesIO(body))
            async with session.request(method, path, data=data, headers=headers) as response:
                answer: Json = await response.json(content_type=None)
            if response.ok:
                return answer
            if response.status != 401:
                break
            del stage.notes.tokens[str(person.id)]  # It was revoked.
    raise ClientRefusal(f"The bot refused that: {answer['error']}")


async def connect(stage: Stage, person: Person, zone: str) -> str:
    stage.require_bot()
    tokens, key = stage.notes.tokens, str(person.id)
    if key in tokens:
        return tokens[key]
    # Someone who has run /start may have chosen another zone, so it is repeated only if it must be.
    reply = await _add_source(person) if key in stage.notes.started else ""
    if not _TOKEN.search(reply):
        await person.command("start", timezone=zone)
        reply = await _add_source(person)
    if not (found := _TOKEN.search(reply)):
        raise ClientRefusal("The bot gave no webhook token. Its reply in your DM says why.")
    tokens[key] = found[0]
    return found[0]


async def _add_source(person: Person) -> str:
    return (
        await person.command("source add", kind="generic", name=f"playground-{secrets.token_hex(2)}")
    ).text
