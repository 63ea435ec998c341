from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import check_owner, save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.messages.world.finds import ALL
from bot.options import one_line, own_choices, picked
from bot.services.flows import exploring
from bot.services.world import views


class World(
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
        return await own_choices(interaction, so_far, views.zone_choices)

    @app_commands.command(description="The lore that you have found, and insights from your own days")
    @app_commands.describe(category="Only this category, like insight or creature")
    async def discoveries(self, interaction: Interaction, category: Range[str, 1, 100] | None = None) -> None:
        await show(interaction, views.show_discoveries, one_line(category), 0)

    @discoveries.autocomplete("category")
    async def _categories(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, views.category_choices)


async def _turn_page(interaction: Interaction, category: str, page: str) -> None:
    await show_in_place(interaction, views.turn_discoveries, "" if category == ALL else category, int(page))


async def _explore(interaction: Interaction, owner: str, spent: str, zone: str = "") -> None:
    check_owner(interaction, owner)
    await save(interaction, exploring.explore_by_button, int(spent), zone or picked(interaction))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(World())
    bot.actions |= {
        "world.show": lambda pressed: show(pressed, exploring.show_world),
        "world.discoveries": lambda pressed: show(pressed, views.show_discoveries, "", 0),
        "world.category": lambda pressed: _turn_page(pressed, picked(pressed), "0"),
        "world.page": _turn_page,
        "world.choose": _explore,
        "world.explore": _explore,
    }
