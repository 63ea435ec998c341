from datetime import date
from typing import Literal

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import acknowledge, check_owner, save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.formats import typed
from bot.options import choices, one_line
from bot.services.flows import summaries
from bot.services.focus import breaks, corrections, views
from domain.categories.model import Category
from domain.refusal import NotStarted
from domain.time import MINUTE, QUARTER

_DAY = "yesterday, a weekday or a date like 2026-03-04"


class Focus(commands.GroupCog, group_name="focus", group_description="Your meter, your days and what counts"):
    @app_commands.command(description="Your meter, timeline and top apps")
    @app_commands.describe(day=f"Another day: {_DAY}")
    async def today(self, interaction: Interaction, day: str | None = None) -> None:
        await show(interaction, summaries.show_day, day)

    @app_commands.command(description="A calendar of your days")
    @app_commands.describe(until="A day in the last week to show, like 2026-03-04")
    async def history(self, interaction: Interaction, until: str | None = None) -> None:
        await show(interaction, views.show_history, until)

    @app_commands.command(description="Give a quarter hour the score that it deserves")
    @app_commands.describe(
        score="1 (wasted) to 10 (focused)", time="A time in that quarter hour (default: the latest)", day=_DAY
    )
    async def correct(
        self,
        interaction: Interaction,
        score: Range[int, 1, 10],
        time: str | None = None,
        day: str | None = None,
    ) -> None:
        await save(interaction, corrections.correct, score, time, day)

    @correct.autocomplete("time")
    async def _quarters(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        try:
            return choices(
                so_far, await interaction.client.app.ask(interaction.user.id, views.scored_quarters)
            )
        except NotStarted:
            return []

    @app_commands.command(description="Add time that no tracker saw, like reading or a lecture")
    @app_commands.describe(
        length="How long: 45, 1h30 or 2 hours",
        activity="What you did",
        category="How it counts (default: productive)",
        ended="When it ended, like 14:30 (default: now)",
        day=_DAY,
    )
    async def log(
        self,
        interaction: Interaction,
        length: str,
        activity: Range[str, 1, 60] | None = None,
        category: Literal["productive", "neutral", "distracting"] = "productive",
        ended: str | None = None,
        day: str | None = None,
    ) -> None:
        time = typed.length(length)
        await save(
            interaction, corrections.log_time, one_line(activity), time, Category(category), ended, day
        )

    @app_commands.command(description="Stop scoring for a while")
    @app_commands.describe(length="How long: 45, 1h30 or 2 days (default: until you resume)")
    async def pause(self, interaction: Interaction, length: str | None = None) -> None:
        await save(interaction, breaks.pause, typed.length(length) if length else None)

    @app_commands.command(description="End a pause, or go back on duty")
    async def resume(self, interaction: Interaction) -> None:
        await save(interaction, breaks.resume)

    @app_commands.command(description="Call it a day: from now on the meter can only rise")
    async def done(self, interaction: Interaction) -> None:
        await save(interaction, breaks.finish_day)


async def _turn_page(interaction: Interaction, until: str) -> None:
    await show_in_place(interaction, views.show_history, until)


async def _call_it_work(pressed: Interaction, owner_id: str, quarter: str) -> None:
    check_owner(pressed, owner_id)
    await save(pressed, corrections.call_it_work, int(quarter) * QUARTER)


async def _undo_entry(interaction: Interaction, start: str, end: str, handle: str) -> None:
    await acknowledge(interaction, in_place=True)
    await save(interaction, corrections.unlog_time, int(start) * MINUTE, int(end) * MINUTE, handle)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Focus())
    # A card may stand in a channel, so its buttons act on whoever presses them and answer privately.
    bot.actions |= {
        "focus.day": lambda pressed, on: show(pressed, summaries.show_day, on),
        "focus.pause": lambda pressed, minutes: save(pressed, breaks.pause, int(minutes) * MINUTE),
        "focus.resume": lambda pressed: save(pressed, breaks.resume),
        "focus.done": lambda pressed, on: save(pressed, breaks.finish_day, date.fromisoformat(on)),
        "focus.work": _call_it_work,
        "focus.history": _turn_page,
        "focus.unlog": _undo_entry,
    }
