from discord import app_commands
from discord.ext import commands

from bot.discord_io.answering import save
from bot.discord_io.client import Daykeeper, Interaction
from bot.water.drinking import drink


class Water(commands.Cog):
    @app_commands.command(description="Count the water that you drank")
    async def water(self, interaction: Interaction, glasses: app_commands.Range[int, 1, 10] = 1) -> None:
        await save(interaction, drink, glasses)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Water())
