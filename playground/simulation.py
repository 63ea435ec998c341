"""What the playground simulates: a guild, its people, the bot's process and the bot's clock."""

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
from playground.standin.protocol import COMMAND
from playground.standin.server import StandIn

# Inside the bot's default working hours, with a morning's data behind and an afternoon ahead.
OPENING_HOUR = 11
_MIN_STEP, _MAX_STEP = 300, 3600  # seconds


class Simulation:
    """A guild with a few people in it, and the bot that serves them."""

    def __init__(self, discord: StandIn, folder: Path, command: Sequence[str]) -> None:
        self.discord = discord
        self.guild = discord.add_server("Study Hall")
        self.guild.add_channel("focus")
        self.deals = self.guild.add_channel("deals")
        ada, ben, mira = (discord.add_person(name, self.guild) for name in ("Ada", "Ben", "Mira"))
        self.creators, self.manager = (ada, ben), mira
        self.managers = self.guild.add_role(
            "Managers", "manage_guild", "manage_threads", members=(mira,), mentionable=True
        )
        self.escalations = self.guild.add_channel("escalations", only_for=self.managers)
        self.guild.add_voice_channel("Library")
        self.people = {
            ada: "A member",
            ben: "A member",
            mira: "Manages the server",
            discord.owner: "Runs the bot",
        }

        self._state_file = Saved(folder)
        self.saved = self._state_file.load(discord)
        self.bot = BotProcess(discord, folder / "bot", offset=self.saved.offset, command=command)
        if not self.saved.zone:
            self._set_opening_time()
        self.bot_state: Literal["starting", "online", "offline"] = "starting"
        self.busy: str | None = None
        self._control_lock = asyncio.Lock()
        self._current_step = 0.0
        self._unsaved = False
        discord.watchers.append(self._on_change)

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
        self.saved.offset = self.bot.offset
        self._state_file.save(self.discord, self.saved)
        self._unsaved = False

    def publish_status(self) -> None:
        self.discord.notify_watchers("status", self)

    @asynccontextmanager
    async def busy_with(self, what: str) -> AsyncIterator[None]:
        """Runs one control at a time: two that moved the clock at once would mix up each other's hours."""
        async with self._control_lock:
            self.busy = what
            self.publish_status()
            try:
                yield
            finally:
                self.busy = None
                self.publish_status()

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
        """Moves the clock in steps, because a message sent on the way is stamped with the end of its step."""
        step = min(max((moment - self.bot.now()).total_seconds() / 12, _MIN_STEP), _MAX_STEP)
        while (left := (moment - self.bot.now()).total_seconds()) > 0:
            self._current_step = min(left, step)
            try:
                await self.bot.advance(self._current_step)
            finally:
                self._current_step = 0
            self.publish_status()
        self.save()

    def next_occurrence(self, hour: int, zone: tzinfo) -> datetime:
        now = self.bot.now().astimezone(zone)
        today = now.replace(hour=hour, minute=0, second=0, microsecond=0)
        return (today if today > now else today + timedelta(days=1)).astimezone(UTC)

    async def reset(self) -> None:
        await self.kill_bot()
        if self.bot.data_dir.exists():
            await asyncio.to_thread(shutil.rmtree, self.bot.data_dir)
        for thread in self.guild.threads:
            thread.delete()
        for state in list(self.guild.voice.values()):
            state.disconnect()
        for channel in self.discord.channels.values():
            channel.log.clear()
        self.discord.violations.clear()
        self.saved = Notes(secret=self.saved.secret)
        self._set_opening_time()
        self.save()
        self.discord.notify_watchers("reset", self)

    def _set_opening_time(self) -> None:
        """Uses this computer's time zone, which is nearly always the browser's too."""
        now = datetime.now().astimezone()
        self.bot.offset = (now.replace(hour=OPENING_HOUR, minute=0, second=0) - now).total_seconds()

    def _set_bot_state(self, state: Literal["starting", "online", "offline"]) -> None:
        self.bot_state = state
        self.publish_status()

    def _on_change(self, kind: str, subject: Any) -> None:
        self._unsaved = True
        if kind == "message":
            self.saved.sent_at.setdefault(str(subject.id), self.bot.now().timestamp() + self._current_step)
        elif kind == "acknowledged" and (subject.kind, subject.name) == (COMMAND, "start"):
            self.saved.started = sorted({*self.saved.started, str(subject.user.id)})
