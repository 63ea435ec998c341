"""The playground's small Discord: its people and channels, the bot's process and the bot's clock."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any, Literal

from playground.process import BotProcess
from playground.saved import Notes, Saved
from playground.standin.errors import ClientRefusal
from playground.standin.interaction import COMMAND
from playground.standin.server import StandIn

# Inside the bot's default working hours, with a morning's data behind and an afternoon ahead.
OPENING_HOUR = 11
_SHORTEST_STEP, _LONGEST_STEP = 300, 3600  # seconds


class Stage:
    def __init__(self, discord: StandIn, folder: Path, command: Sequence[str]) -> None:
        self.discord = discord
        self.server = discord.add_server("Study Hall")
        self.server.add_channel("focus")
        self.deals = self.server.add_channel("deals")
        ada, ben, mira = (discord.add_person(name, self.server) for name in ("Ada", "Ben", "Mira"))
        self.creators, self.manager = (ada, ben), mira
        self.managers = self.server.add_role(
            "Managers", "manage_guild", "manage_threads", members=(mira,), mentionable=True
        )
        self.escalations = self.server.add_channel("escalations", only_for=self.managers)
        self.server.add_voice_channel("Library")
        self.cast = {
            ada: "A member",
            ben: "A member",
            mira: "Manages the server",
            discord.owner: "Runs the bot",
        }

        self._saved = Saved(folder)
        self.notes = self._saved.load(discord)
        self.bot = BotProcess(discord, folder / "bot", offset=self.notes.offset, command=command)
        if not self.notes.zone:
            self._set_opening_time()
        self.bot_state: Literal["starting", "online", "offline"] = "starting"
        self.busy: str | None = None
        self._turn = asyncio.Lock()
        self._moving_by = 0.0
        self._unsaved = False
        discord.watchers.append(self._notice)

    async def run(self) -> None:
        """Saves the chat and watches for a crash until cancelled, then stops the bot."""
        try:
            while True:
                await asyncio.sleep(1)
                if self.bot_state == "online" and not self.bot.running:
                    self._set_bot_state("offline")
                if self._unsaved:
                    self.save()
        finally:
            await self.bot.stop()
            self.save()

    def save(self) -> None:
        self.notes.offset = self.bot.offset
        self._saved.save(self.discord, self.notes)
        self._unsaved = False

    def announce(self) -> None:
        self.discord.tell_watchers("status", self)

    @asynccontextmanager
    async def doing(self, what: str) -> AsyncIterator[None]:
        """Controls take turns: two of them moving the clock at once would mix up each other's hours."""
        async with self._turn:
            self.busy = what
            self.announce()
            try:
                yield
            finally:
                self.busy = None
                self.announce()

    def require_bot(self) -> None:
        if not self.bot.running:
            raise ClientRefusal("The bot is offline. Start it first.")

    async def start_bot(self) -> None:
        await self.bot.stop()
        self._set_bot_state("starting")
        try:
            await self.bot.start()
        finally:
            self._set_bot_state("online" if self.bot.running else "offline")

    async def kill_bot(self) -> None:
        await self.bot.kill()
        self._set_bot_state("offline")

    async def advance_to(self, moment: datetime) -> None:
        """Goes in steps, because what the bot says on the way is stamped with the end of its step."""
        step = min(max((moment - self.bot.now()).total_seconds() / 12, _SHORTEST_STEP), _LONGEST_STEP)
        while (left := (moment - self.bot.now()).total_seconds()) > 0:
            self._moving_by = min(left, step)
            try:
                await self.bot.advance(self._moving_by)
            finally:
                self._moving_by = 0
            self.announce()
        self.save()

    def next_time_it_is(self, hour: int, zone: tzinfo) -> datetime:
        now = self.bot.now().astimezone(zone)
        today = now.replace(hour=hour, minute=0, second=0, microsecond=0)
        return (today if today > now else today + timedelta(days=1)).astimezone(UTC)

    async def forget_everything(self) -> None:
        await self.kill_bot()
        if self.bot.data_dir.exists():
            await asyncio.to_thread(shutil.rmtree, self.bot.data_dir)
        for thread in self.server.threads:
            thread.delete()
        for state in list(self.server.voice.values()):
            state.end()
        for channel in self.discord.channels.values():
            channel.log.clear()
        self.discord.violations.clear()
        self.notes = Notes(secret=self.notes.secret)
        self._set_opening_time()
        self.save()
        self.discord.tell_watchers("afresh", self)

    def _set_opening_time(self) -> None:
        """By this computer's zone, which is nearly always the browser's too."""
        now = datetime.now().astimezone()
        self.bot.offset = (now.replace(hour=OPENING_HOUR, minute=0, second=0) - now).total_seconds()

    def _set_bot_state(self, state: Literal["starting", "online", "offline"]) -> None:
        self.bot_state = state
        self.announce()

    def _notice(self, kind: str, subject: Any) -> None:
        self._unsaved = True
        if kind == "message":
            self.notes.sent_at.setdefault(str(subject.id), self.bot.now().timestamp() + self._moving_by)
        elif kind == "acknowledged" and (subject.kind, subject.name) == (COMMAND, "start"):
            self.notes.started = sorted({*self.notes.started, str(subject.user.id)})
