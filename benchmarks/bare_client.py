"""The least that discord.py can be: it logs in, echoes what it is sent, and answers one command."""

import os

import discord
import yarl


class Echo(discord.Client):
    async def setup_hook(self) -> None:
        tree = discord.app_commands.CommandTree(self)

        @tree.command(description="Answers at once, and saves nothing")
        async def settings(interaction: discord.Interaction, goal: int) -> None:
            await interaction.response.send_message(f"Saved nothing of {goal}.", ephemeral=True)

        await tree.sync()

    async def on_message(self, message: discord.Message) -> None:
        if not message.author.bot:
            await message.channel.send(message.content)


if __name__ == "__main__":
    discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
    Echo(intents=discord.Intents(guilds=True, dm_messages=True)).run(
        os.environ["DISCORD_TOKEN"], log_handler=None
    )
