"""The terminal demo: a day, a chat, a deal and a kill, with the real bot."""

import re
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import aiohttp
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from playground import sample_data
from playground.process import BotFailed, BotProcess
from playground.sample_data import ActivityKind
from playground.standin.errors import ClientRefusal
from playground.standin.model import Channel, ChannelMessage
from playground.standin.server import StandIn

ZONE = "Europe/Berlin"
QUARTER = timedelta(minutes=15)


class DemoFailed(Exception):
    pass


async def demo() -> None:
    morning = datetime.now(ZoneInfo(ZONE)).replace(hour=9, minute=0, second=0, microsecond=0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with StandIn(rate_limits=False) as discord, aiohttp.ClientSession() as http:
            bot = BotProcess(discord, Path(folder), offset=(morning - datetime.now(UTC)).total_seconds())
            try:
                async with bot:
                    await _DemoScript(discord, bot, http, morning).run()
            except (BotFailed, ClientRefusal, TimeoutError, aiohttp.ClientError) as error:
                raise DemoFailed(f"The demo failed: {error!r}\n{bot.log}") from None


class _DemoScript:
    def __init__(
        self, discord: StandIn, bot: BotProcess, http: aiohttp.ClientSession, morning: datetime
    ) -> None:
        self.discord, self.bot, self.http = discord, bot, http
        self.guild = discord.add_server("Study Hall")
        self.ada = discord.add_person("Ada", self.guild)
        self.quarter = morning
        self.headers: dict[str, str] = {}
        self.dms_shown = 0
        self.console = Console(highlight=False)

    async def run(self) -> None:
        self.console.print(
            "This is the real bot, in its own process, talking to a local stand-in for Discord."
        )
        self.console.rule("Ada opts in and connects her computer")
        await self.command("start", timezone=ZONE)
        token = re.findall(r"dk_\w+", (await self.ada.command("source add", kind="generic")).text)[0]
        self.headers = {"Authorization": f"Bearer {token}"}

        self.console.rule("She works for an hour and a quarter")
        await self.post_activity(5, "focused")
        self.console.rule("Then she drifts")
        await self.post_activity(3, "distracted")
        self.show(self.ada.dm.messages[0], "the same card, edited in place")

        self.console.rule("She talks to it")
        for text in ("how am I doing?", "thanks, you're the best"):
            await self.say(text)
        await self.command("mood show")

        self.console.rule("The server's team wants to sponsor her next video")
        await self.negotiate()

        self.console.rule("The bot is killed after saving a change and before its reply gets out")
        await self.survive_a_kill()

        self.console.rule("The next morning")
        await self.bot.advance(timedelta(hours=22).total_seconds())
        self.show_new_dms()

    async def post_activity(self, quarters: int, kind: ActivityKind) -> None:
        for _ in range(quarters):
            await self.bot.advance(QUARTER.total_seconds())
            spans = sample_data.stretch(self.quarter, 15, kind, seed=self.quarter.minute)
            await self.request("POST", "/v1/activity", json={"spans": spans})
            self.quarter += QUARTER
        await self.bot.advance(0)
        self.show_new_dms()

    async def negotiate(self) -> None:
        mira = self.discord.add_person("Mira", self.guild)
        managers = self.guild.add_role("Managers", "manage_guild", members=(mira,))
        escalations = self.guild.add_channel("escalations", only_for=managers)
        self.console.print(
            "[bold]Mira[/] creates a campaign that pays {min_cpm} to {max_cpm} dollars for 1,000 views, "
            "and opens a deal with Ada.".format_map(sample_data.CAMPAIGN_TERMS)
        )
        await sample_data.create_campaign(mira, "Launch", self.guild.channel, escalations, managers)
        offer = await sample_data.make_offer(mira, "Launch", self.ada, "50k", escalations)
        self.show(offer, "in a private thread")
        for text in ("Thanks! My rate is $1,800.", "could you do 1.3k?"):
            offer = await self.counter_offer(text, offer.channel)
        self.console.print("[bold]Ada[/] presses Accept")
        await self.ada.press(offer, "Accept")
        self.show(await escalations.wait_for(lambda message: "1,300" in message.text), "to the managers")

    async def counter_offer(self, text: str, thread: Channel) -> ChannelMessage:
        self.console.print(Text.assemble(("Ada: ", "bold"), text))
        sent = await self.ada.say(text, thread)
        self.show(reply := await thread.wait_for(lambda message: message.id > sent.id), "in the thread")
        return reply

    async def survive_a_kill(self) -> None:
        before = await self.request("GET", "/v1/days/today")
        reply_started = self.discord.hang("PATCH", "@original", after_accepting=False)
        self.console.print("[bold]Ada:[/] /focus correct score:9")
        interaction = await self.ada.begin("focus correct", score=9)
        await reply_started.wait()
        await self.bot.kill()
        self.console.print("[red]SIGKILL.[/] Starting it again…")
        await self.bot.start()
        self.show(await interaction.answered())
        scores = [
            [part["score"] for part in day["intervals"]]
            for day in (before, await self.request("GET", "/v1/days/today"))
        ]
        if scores[1] != [*scores[0][:-1], 9] or len(interaction.answers) != 1:
            raise DemoFailed(f"The scores were {scores[0]} before the kill and {scores[1]} after it.")
        self.console.print(
            f"[green]Nothing was lost[/], and the reply came once. Today's scores: {scores[1]}"
        )

    async def request(self, method: str, path: str, **body: Any) -> Any:
        async with self.http.request(method, self.bot.url + path, headers=self.headers, **body) as response:
            response.raise_for_status()
            return await response.json()

    async def command(self, name: str, **options: Any) -> None:
        typed = " ".join([f"/{name}", *(f"{option}:{value}" for option, value in options.items())])
        self.console.print(Text.assemble(("Ada: ", "bold"), typed))
        self.show(await self.ada.command(name, **options))

    async def say(self, text: str) -> None:
        self.console.print(Text.assemble(("Ada: ", "bold"), text))
        sent = await self.ada.say(text)
        await self.ada.dm.wait_for(lambda message: message.id > sent.id)
        self.dms_shown += 1
        self.show_new_dms()

    def show_new_dms(self) -> None:
        for message in self.ada.dm.messages[self.dms_shown :]:
            self.show(message, "by DM")
        self.dms_shown = len(self.ada.dm.messages)

    def show(self, message: ChannelMessage, note: str = "") -> None:
        text = message.text.replace(self.ada.mention, "@Ada")
        for channel in self.guild.channels:
            text = text.replace(channel.mention, f"#{channel.name}")
        lines = [re.sub(r"\*\*|`|\\|^-# ", "", text, flags=re.MULTILINE)]
        lines += [f"[picture] {attachment.description}" for attachment in message.attachments]
        lines += [" ".join(f"[{label}]" for label in message.buttons)]
        title = f"Daykeeper, {note}" if note else "Daykeeper"
        self.console.print(
            Panel(Text("\n".join(filter(None, lines))), title=title, title_align="left", width=88)
        )
