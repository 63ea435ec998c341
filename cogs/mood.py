"""The `/mood` commands, and the route that gives the mood as JSON."""

from aiohttp import web
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.discord_io.answering import one_line, own_choices, save, show, show_in_place
from bot.discord_io.buttons import bind
from bot.discord_io.client import Daykeeper, Interaction
from bot.mood import commands as mood_commands
from bot.mood.messages import EVENTS


class MoodCommands(commands.GroupCog, group_name="mood", group_description="How I feel, and why"):
    @app_commands.command(name="show", description="My nine emotions, and what moved them")
    async def show_(self, interaction: Interaction) -> None:
        await show(interaction, mood_commands.show_mood)

    @app_commands.command(description="A chart of my mood, and the log of what moved it")
    @app_commands.describe(type="List only this kind of event", days="How far back (default: 7)")
    @app_commands.choices(
        type=[app_commands.Choice(name=name, value=str(kind)) for kind, name in EVENTS.items()]
    )
    async def history(self, interaction: Interaction, type: str = "", days: Range[int, 1, 90] = 7) -> None:
        await show(interaction, mood_commands.show_history, days, type, 0)

    @app_commands.command(description="Save my present mood, to bring it back later")
    @app_commands.describe(name="What to call it; a name that is taken replaces that snapshot")
    async def snapshot(self, interaction: Interaction, name: Range[str, 1, 40] | None = None) -> None:
        await save(interaction, mood_commands.save_snapshot, one_line(name))

    @app_commands.command(description="Bring back an earlier mood")
    @app_commands.describe(snapshot="Which one (default: the last that you saved)")
    async def restore(self, interaction: Interaction, snapshot: Range[str, 1, 100] | None = None) -> None:
        await save(interaction, mood_commands.restore_snapshot, one_line(snapshot))

    @restore.autocomplete("snapshot")
    async def _snapshots(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, mood_commands.snapshot_choices)


bind("mood.history", show_in_place, mood_commands.show_history)


async def setup(bot: Daykeeper) -> None:
    async def get_mood(request: web.Request) -> web.Response:
        sender = await bot.web.sender(request)
        return web.json_response(await bot.app.query(sender.member.id, mood_commands.mood_as_json))

    await bot.add_cog(MoodCommands())
    bot.web.add_routes([web.get("/v1/mood", get_mood)])
