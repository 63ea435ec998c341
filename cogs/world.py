"""`/world`, `/checkpoint` and `/focus week`, with their buttons."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.discord_io.answering import one_line, own_choices, picked, save, show, show_in_place
from bot.discord_io.buttons import bind, button
from bot.discord_io.client import Daykeeper, Interaction
from bot.world import exploring
from bot.world.messages import ALL
from bot.world.week import show_week


class WorldCommands(
    commands.GroupCog, group_name="world", group_description="An island that grows from your focused time"
):
    @app_commands.command(
        name="show", description="The map, your intellect and senses, and what lies on the zones"
    )
    async def show_(self, interaction: Interaction) -> None:
        await show(interaction, exploring.show_world)

    @app_commands.command(description="Spend an exploration, and see what you find")
    @app_commands.describe(zone="Where (default: the most promising zone)")
    async def explore(self, interaction: Interaction, zone: Range[str, 1, 200] | None = None) -> None:
        await save(interaction, exploring.explore, one_line(zone))

    @explore.autocomplete("zone")
    async def _zones(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, exploring.zone_choices)

    @app_commands.command(description="The lore that you have found, and insights from your own days")
    @app_commands.describe(category="Only this category, like insight or creature")
    async def discoveries(self, interaction: Interaction, category: Range[str, 1, 100] | None = None) -> None:
        await show(interaction, exploring.show_discoveries, one_line(category), 0)

    @discoveries.autocomplete("category")
    async def _categories(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, exploring.category_choices)


class Checkpoints(
    commands.GroupCog, group_name="checkpoint", group_description="Keep my mood and your world as they are"
):
    @app_commands.command(name="save", description="Save my mood and your world, to bring them back later")
    @app_commands.describe(name="What to call it; a name that is taken replaces that checkpoint")
    async def save_(self, interaction: Interaction, name: Range[str, 1, 40] | None = None) -> None:
        await save(interaction, exploring.save_checkpoint, one_line(name))

    @app_commands.command(name="list", description="Your checkpoints")
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, exploring.list_checkpoints, 0)

    @app_commands.command(description="Bring back a mood and a world; the present ones are saved first")
    @app_commands.describe(name="Which one (default: the last that you saved)")
    async def restore(self, interaction: Interaction, name: Range[str, 1, 100] | None = None) -> None:
        await save(interaction, exploring.restore_checkpoint, one_line(name))

    @app_commands.command(description="Delete a checkpoint")
    @app_commands.describe(name="Which one")
    async def delete(self, interaction: Interaction, name: Range[str, 1, 100]) -> None:
        await save(interaction, exploring.delete_checkpoint, one_line(name))

    @restore.autocomplete("name")
    @delete.autocomplete("name")
    async def _names(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, exploring.checkpoint_choices)


@button("world.page")
async def _turn_page(interaction: Interaction, category: str, page: int) -> None:
    await show_in_place(interaction, exploring.turn_discovery_page, "" if category == ALL else category, page)


@button("world.choose", owned=True)
@button("world.explore", owned=True)
async def _explore(interaction: Interaction, spent: int, zone: str = "") -> None:
    await save(interaction, exploring.explore_by_button, spent, zone or picked(interaction))


@button("world.category")
async def _pick_category(pressed: Interaction) -> None:
    await _turn_page(pressed, picked(pressed), 0)


@button("world.discoveries")
async def _show_discoveries(pressed: Interaction) -> None:
    await show(pressed, exploring.show_discoveries, "", 0)


@button("week.page")
async def _turn_week(interaction: Interaction, day: str, _direction: str) -> None:
    """The direction only keeps the two buttons' ids apart."""
    await show_in_place(interaction, show_week, day)


bind("world.show", show, exploring.show_world)
bind("checkpoint.page", show_in_place, exploring.list_checkpoints)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(WorldCommands())
    await bot.add_cog(Checkpoints())

    @app_commands.command(description="Your week: focused hours, best hours, distractions and an insight")
    @app_commands.describe(day="this, last, or a day in another week, like 2026-03-04")
    async def week(interaction: Interaction, day: Range[str, 1, 100] | None = None) -> None:
        await show(interaction, show_week, day)

    bot.add_subcommand("focus", week)
