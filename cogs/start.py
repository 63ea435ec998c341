from discord import app_commands
from discord.ext import commands

from bot.answering import acknowledge, save, show
from bot.client import Daykeeper, Interaction
from bot.formats import zones
from bot.forms import Question, open_form
from bot.options import choices, picked, submitted
from bot.services import members


class Start(commands.Cog):
    @app_commands.command(description="See what I store, and opt in")
    @app_commands.describe(
        timezone="Your time zone or a city near you, like Europe/Berlin",
        day_start="The hour at which your day begins, 0 to 23 (default: midnight)",
    )
    async def start(
        self,
        interaction: Interaction,
        timezone: str | None = None,
        day_start: app_commands.Range[int, 0, 23] | None = None,
    ) -> None:
        await acknowledge(interaction)
        if timezone:
            await save(interaction, members.start, zones.zone_named(timezone), day_start)
        elif day_start is not None and await interaction.client.app.ask(
            interaction.user.id, members.has_started
        ):
            await save(interaction, members.start, None, day_start)
        else:
            await show(interaction, members.ask_zone, day_start)

    @start.autocomplete("timezone")
    async def _zones(self, _: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return choices("", zones.suggest(typed))


async def _zone_picked(interaction: Interaction, day_start: str) -> None:
    await _start_in(interaction, picked(interaction), day_start)


async def _open_zone_form(interaction: Interaction, day_start: str) -> None:
    zone = Question("zone", "A large city near you, or the zone's name", example="Lisbon")
    await open_form(interaction, "Your time zone", f"start.typed:{day_start}", zone)


async def _zone_typed(interaction: Interaction, day_start: str) -> None:
    await _start_in(interaction, submitted(interaction)["zone"], day_start)


async def _start_in(interaction: Interaction, typed_zone: str, day_start: str) -> None:
    zone = zones.zone_named(typed_zone)
    await acknowledge(interaction, in_place=True)
    await save(interaction, members.start, zone, int(day_start) if day_start else None, told=True)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Start())
    bot.actions |= {
        "start.ask": lambda pressed: show(pressed, members.ask_zone, None),
        "start.pick": _zone_picked,
        "start.form": _open_zone_form,
        "start.typed": _zone_typed,
    }
