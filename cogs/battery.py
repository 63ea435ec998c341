from discord import app_commands
from discord.ext import commands

from bot.answering import show
from bot.client import Daykeeper, Interaction
from bot.services.habits import views


class Battery(commands.Cog):
    @app_commands.command(description="Each device's charge, drain and time left")
    async def battery(self, interaction: Interaction) -> None:
        await show(interaction, views.show_battery)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Battery())
