from discord import app_commands
from discord.app_commands import Range

from bot.answering import show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.services.flows.week import show_week


async def _turn_page(interaction: Interaction, day: str, _direction: str) -> None:
    """The direction only keeps the two buttons' ids apart."""
    await show_in_place(interaction, show_week, day)


async def setup(bot: Daykeeper) -> None:
    @app_commands.command(description="Your week: focused hours, best hours, distractions and an insight")
    @app_commands.describe(day="this, last, or a day in another week, like 2026-03-04")
    async def week(interaction: Interaction, day: Range[str, 1, 100] | None = None) -> None:
        await show(interaction, show_week, day)

    bot.add_subcommand("focus", week)
    bot.actions["week.page"] = _turn_page
