from typing import Literal

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import acknowledge, save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.options import choices, one_line
from bot.services.focus import rules
from domain.categories.model import Category
from domain.refusal import NotStarted


class Rules(commands.GroupCog, group_name="rule", group_description="Your own categories for apps and sites"):
    @app_commands.command(description="Say how an app, a site or a title counts")
    @app_commands.describe(
        pattern="An app, a site like reddit.com, or words from a title; * stands for anything",
        category="Private also erases its titles and addresses",
    )
    async def add(
        self,
        interaction: Interaction,
        pattern: Range[str, 1, 100],
        category: Literal["productive", "neutral", "distracting", "private"],
    ) -> None:
        await save(interaction, rules.add_rule, one_line(pattern), Category(category))

    @add.autocomplete("pattern")
    async def _names(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        try:
            used = await interaction.client.app.ask(interaction.user.id, rules.recent_names)
        except NotStarted:
            return []
        # What was typed comes first, or Enter would put a longer name in its place.
        return choices(so_far, dict.fromkeys(filter(None, [one_line(so_far), *used])))

    @app_commands.command(name="list", description="Your rules")
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, rules.list_rules, 0)

    @app_commands.command(description="Remove one of your rules")
    @app_commands.describe(pattern="The rule's pattern")
    async def remove(self, interaction: Interaction, pattern: Range[str, 1, 200]) -> None:
        await save(interaction, rules.remove_rule, one_line(pattern))

    @remove.autocomplete("pattern")
    async def _patterns(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        own = await interaction.client.app.ask(interaction.user.id, rules.own_rules)
        return choices(so_far, [rule.pattern for rule in own])

    @app_commands.command(description="Sort the largest apps and sites that I don't know")
    async def review(self, interaction: Interaction) -> None:
        await show(interaction, rules.review)


async def _turn_page(interaction: Interaction, page: str) -> None:
    await show_in_place(interaction, rules.list_rules, int(page))


async def _sort(interaction: Interaction, handle: str, category: str) -> None:
    await acknowledge(interaction, in_place=True)
    await save(interaction, rules.sort_unknown, handle, Category(category))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Rules())
    bot.actions |= {
        "rule.list": _turn_page,
        "rule.set": _sort,
        "rule.always": lambda pressed, handle, kind: save(
            pressed, rules.add_for_label, handle, Category(kind)
        ),
        "rule.review": lambda pressed: show(pressed, rules.review),
    }
