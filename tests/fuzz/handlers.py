"""The running bot's handlers: every HTTP body, every custom id, and every slash command's options."""

import asyncio
import contextlib
import json
import re

from bot.discord_io.buttons import ROUTES
from domain.refusal import Refusal
from playground.standin import commands
from playground.standin.errors import ClientRefusal
from playground.standin.model import ChannelMessage
from playground.standin.protocol import COMPONENT, walk
from tests.deals.office import CAMPAIGN
from tests.deals.stage import Stage
from tests.fuzz.imports import ACTIVITYWATCH, SPANS
from tests.fuzz.installation import NOW, Installation
from tests.fuzz.target import of_documents, of_texts
from tests.support.live import token_in
from tests.support.signing import signed_headers
from tests.support.spans import ZONE

WHEN = "2026-03-06T11:00:00"
DEVICE = {"battery_percent": "55%", "on_battery": True, "at": WHEN, "device": "laptop", "cpu_temp": "140 °F"}
MEMORY = {
    "text": "Dentist tomorrow at 3",
    "at": WHEN,
    "quality": "neutral",
    "clarity": 5,
    "extra": {"a": [1]},
}
OVERRIDE = {"control": "fan", "suggested": "quiet", "chosen": {"level": 2}, "context": "ac", "at": WHEN}
PHONE = {"event": "opened", "app": "Instagram", "at": WHEN, "device": "phone"}
BEAT = {
    "time": NOW / 1000 - 60,
    "entity": "/a/b.py",
    "type": "file",
    "project": "a",
    "user_agent": "vim-wakatime/1",
}
PULL = {
    "action": "closed",
    "sender": {"login": "ada"},
    "repository": {"full_name": "ada/a", "owner": {"login": "ada"}},
    "pull_request": {"merged": True},
}
BODIES = {
    "/v1/activity": SPANS,
    "/v1/activitywatch": ACTIVITYWATCH,
    "/v1/device": DEVICE,
    "/v1/overrides": OVERRIDE,
    "/v1/memories": {"memories": [MEMORY]},
    "/v1/phone": {"events": [PHONE, PHONE | {"event": "closed"}]},
    "/wakatime/users/current/heartbeats.bulk": [BEAT, BEAT | {"type": "url"}],
    "/wakatime/users/current/heartbeats": BEAT,
    "/v1/campaigns": CAMPAIGN | {"name": "Autumn", "currency": "EUR", "creators": 3, "due": "1 May"},
    "/v1/github": PULL,
    "/v1/signed": {"type": "device", "data": DEVICE},
}
QUERIES = {
    "/v1/memories": {"q": "dentist last week", "limit": "5"},
    "/v1/deals": {"after": "0", "campaign": "Spring"},
}
# They would end the member, or the deals, that the next input needs.
_LEFT_OUT = ("admin", "data", "server", "campaign.delete", "campaign delete")
_TYPED = {
    "when|repeat": "every day at 8",
    "hours": "9-17",
    "length|duration|minutes|goal|for": "1h30",
    "date|day|on|until": "yesterday",
    "time|at|start|end": "9:15",
    "zone": ZONE,
    "budget|cpm|amount|price|views": "1,200",
    "campaign": "Spring",
    "deal|memory|task|number": "1",
}


class _Driver:
    def __init__(self):
        self.installation = Installation()
        self.installation.wait_for(self._set_up())

    async def _set_up(self):
        self.stage = stage = await Stage(await self.installation.connect()).set_up()
        self.mia, self.client = stage.mia, self.installation.client
        await self.mia.command("start", timezone=ZONE)
        self.token = token_in(await self.mia.command("source add", kind="generic"))
        self.recipes = {
            kind: (await self.mia.command("source add", kind=kind, **login)).text
            for kind, login in (("github", {"login": "ada"}), ("signed", {}))
        }
        await stage.open(self.mia)

    async def request(self, path, given):
        method, body = ("POST", json.dumps(given).encode()) if path in BODIES else ("GET", None)
        token = self.stage.token if path.endswith(("campaigns", "deals")) else self.token
        headers, query = {"Authorization": f"Bearer {token}"}, None
        if recipe := self.recipes.get(path.removeprefix("/v1/")):
            path = re.search(rf"{path}/\w+", recipe)[0]
            headers = signed_headers(recipe, body, "pull_request")
        if method == "GET":
            path, query = path[1:], {key: str(value)[:500] for key, value in dict(given).items()}
        async with self.installation.http.request(
            method, path, data=body, params=query, headers=headers
        ) as answer:
            text = await answer.text()
        json.loads(text, parse_constant=_not_json)
        await self.installation.jobs.run_due()
        if 400 <= answer.status < 500:
            raise Refusal(text)

    async def settle(self, interaction):
        await interaction.settled(60)
        if self.client.in_flight:
            await asyncio.wait(self.client.in_flight)
        await self.installation.jobs.run_due()
        violations, self.stage.discord.violations = self.stage.discord.violations, []
        assert not violations, violations[0]

    def offered(self):
        found = commands.offered(self.mia, self.stage.escalations)
        return [command for command in found if not command.name.startswith(_LEFT_OUT)]

    def options_of(self, command):
        def example(name, option):
            if option.get("choices"):
                return option["choices"][0]["value"]
            text = next((text for names, text in _TYPED.items() if re.search(names, name)), "Zqx words")
            return {3: text, 4: option.get("min_value", 1), 5: True, 10: 1.5}.get(option["type"])

        examples = {name: example(name, option) for name, option in command.options.items()}
        needed = {name: examples[name] for name, option in command.options.items() if option.get("required")}
        return [needed, *(needed | {name: value} for name, value in examples.items() if name not in needed)]

    async def command(self, given):
        where = self.stage.escalations
        for name, options in given.items():
            if isinstance(options, dict) and not name.startswith(_LEFT_OUT):
                options = {key: self.mia if value is None else value for key, value in options.items()}
                with contextlib.suppress(ClientRefusal):
                    await self.settle(self.mia.begin_command(name, where, options))
                for key, value in options.items():
                    with contextlib.suppress(ClientRefusal):
                        await self.settle(self.mia.begin_autocomplete(name, key, str(value)[:100], where, {}))

    async def press(self, custom_id):
        """Also with what a menu or a form would bring, since an id does not say which it is from."""
        if custom_id.startswith(_LEFT_OUT):
            return
        discord, channel = self.stage.discord, self.stage.escalations
        discord.post(pressed := ChannelMessage(discord.ids.next(), channel, discord.bot, "A card"))
        fields = [{"custom_id": name, "value": "1200"} for name in ("amount", "text", "zone", "timezone")]
        data = {
            "component_type": 2,
            "custom_id": custom_id[:100],
            "values": ["1"],
            "components": [{"components": fields}],
        }
        await self.settle(discord.interactions.start(COMPONENT, self.mia, channel, data, "a button", pressed))


def _not_json(constant):
    raise AssertionError(f"an answer holds {constant}, which JSON does not have")


def http():
    driver, gets = _Driver(), {f"?{path}": query for path, query in QUERIES.items()}
    gets |= {f"?/v1/{name}": {} for name in ("device", "preferences", "days/today", "mood")}

    def run(given):
        for path, body in given.items():
            if path in BODIES or (path in gets and isinstance(body, dict)):
                driver.installation.wait_for(driver.request(path, body))

    return of_documents([{path: body} for path, body in (BODIES | gets).items()], run)


def slash_commands():
    driver = _Driver()
    seeds = [
        {command.name: options} for command in driver.offered() for options in driver.options_of(command)
    ]
    return of_documents(seeds, lambda given: driver.installation.wait_for(driver.command(given)))


def custom_ids():
    driver = _Driver()
    for command in driver.offered():
        driver.installation.wait_for(driver.command({command.name: driver.options_of(command)[0]}))
    messages = (
        message for channel in driver.stage.discord.channels.values() for message in channel.log.values()
    )
    shown = {
        part["custom_id"] for message in messages for part in walk(message.components) if "custom_id" in part
    }
    made_up = [
        ":".join([action, *[str(driver.mia.id)] * route.owned, *["1"] * len(route.signature.parameters)])
        for action, route in ROUTES.items()
    ]
    return of_texts([*sorted(shown), *made_up], lambda text: driver.installation.wait_for(driver.press(text)))


TARGETS = [http, custom_ids, slash_commands]
