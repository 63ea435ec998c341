"""Reading what came with an interaction."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from discord import app_commands

from bot.client import Interaction
from bot.services.call import Call
from domain.refusal import NotStarted
from domain.text import storable


def one_line(typed: str | None) -> str:
    return " ".join(storable(typed or "").split())


def choices(typed: str, options: Iterable[str | tuple[str, str]]) -> list[app_commands.Choice[str]]:
    """The options that hold what was typed so far. A pair is a label and a value."""
    pairs = ((option, option) if isinstance(option, str) else option for option in options)
    fitting = [
        (label, value) for label, value in pairs if typed.casefold() in label.casefold() and len(value) <= 100
    ]
    return [app_commands.Choice(name=label[:100], value=value) for label, value in fitting[:25]]


async def own_choices(
    interaction: Interaction, typed: str, query: Callable[[Call], Iterable[str | tuple[str, str]]]
) -> list[app_commands.Choice[str]]:
    """As `choices`, from what is stored about the member. Before `/start` there are none."""
    try:
        return choices(typed, await interaction.client.app.ask(interaction.user.id, query))
    except NotStarted:
        return []


def picked(interaction: Interaction) -> str:
    """The choice made in a menu."""
    return str(cast(dict[str, Any], interaction.data)["values"][0])


def submitted(interaction: Interaction) -> dict[str, str]:
    """A form's text, by the custom id of each field."""
    rows = cast(dict[str, Any], interaction.data)["components"]
    fields = [field for row in rows for field in row.get("components") or [row["component"]]]
    return {field["custom_id"]: field["value"] for field in fields}
