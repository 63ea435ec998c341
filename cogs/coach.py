"""`/snooze`, and the buttons under a nudge."""

from discord import app_commands

from bot.coach import feedback
from bot.discord_io.answering import save, save_in_place
from bot.discord_io.buttons import bind
from bot.discord_io.client import Daykeeper, Interaction
from bot.text import times


@app_commands.command(description="No nudges for a while; scoring goes on")
@app_commands.describe(length="How long: 45, 2h or 3 days, or off (default: your usual, or an hour)")
async def snooze(interaction: Interaction, length: str | None = None) -> None:
    minutes = times.minutes(length)
    if minutes == 0:
        await save(interaction, feedback.end_snooze)
    else:
        await save(interaction, feedback.snooze, minutes)


bind("nudge.answer", save, feedback.answer_nudge, owned=True)
bind("nudge.snooze", save_in_place, feedback.snooze)
bind("nudge.wake", save_in_place, feedback.end_snooze)
bind("rest.take", save, feedback.take_day_off, owned=True)
bind("rest.undo", save_in_place, feedback.undo_day_off, owned=True)
bind("rest.weekly", save_in_place, feedback.take_day_off_weekly, owned=True)


async def setup(bot: Daykeeper) -> None:
    bot.tree.add_command(snooze)
