from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.options import one_line, own_choices
from bot.services.flows import checkpoints


class Checkpoints(
    commands.GroupCog, group_name="checkpoint", group_description="Keep my mood and your world as they are"
):
    @app_commands.command(name="save", description="Save my mood and your world, to bring them back later")
    @app_commands.describe(name="What to call it; a name that is taken replaces that checkpoint")
    async def save_(self, interaction: Interaction, name: Range[str, 1, 40] | None = None) -> None:
        await save(interaction, checkpoints.save_checkpoint, one_line(name))

    @app_commands.command(name="list", description="Your checkpoints")
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, checkpoints.list_checkpoints, 0)

    @app_commands.command(description="Bring back a mood and a world; the present ones are saved first")
    @app_commands.describe(name="Which one (default: the last that you saved)")
    async def restore(self, interaction: Interaction, name: Range[str, 1, 100] | None = None) -> None:
        await save(interaction, checkpoints.restore_checkpoint, one_line(name))

    @app_commands.command(description="Delete a checkpoint")
    @app_commands.describe(name="Which one")
    async def delete(self, interaction: Interaction, name: Range[str, 1, 100]) -> None:
        await save(interaction, checkpoints.delete_checkpoint, one_line(name))

    @restore.autocomplete("name")
    @delete.autocomplete("name")
    async def _names(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, checkpoints.choices)


async def _turn_page(interaction: Interaction, page: str) -> None:
    await show_in_place(interaction, checkpoints.list_checkpoints, int(page))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Checkpoints())
    bot.actions["checkpoint.page"] = _turn_page
