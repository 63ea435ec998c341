import asyncio
import contextlib

from discord import app_commands
from discord.ext import commands

from bot.answering import acknowledge, show
from bot.app import App
from bot.client import Daykeeper, Interaction
from bot.services.habits import totals, views
from domain.habits.totals import UPTIME_TICK
from domain.time import SECOND
from storage.errors import SaveFailed


class Status(commands.Cog):
    def __init__(self, app: App) -> None:
        self._app = app
        self._booted_at, self._really_booted_at = app.clock.now(), app.clock.real()

    @app_commands.command(description="Your lifetime totals, my uptime, and how much I store about you")
    async def status(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await self._save_uptime()
        await show(interaction, views.show_status, max(0, self._app.clock.real() - self._really_booted_at))

    async def count_uptime(self) -> None:
        try:
            while True:
                await asyncio.sleep(UPTIME_TICK / SECOND)
                await self._save_uptime()
        finally:
            await self._save_uptime()  # at shutdown

    async def _save_uptime(self) -> None:
        with contextlib.suppress(SaveFailed):  # what was last saved is shown
            await self._app.db.transact(None, totals.note_uptime, self._booted_at, self._app.clock.now())


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(cog := Status(bot.app))
    bot.loops["The count of uptime"] = cog.count_uptime
