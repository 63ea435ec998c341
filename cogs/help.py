from discord import app_commands

from bot.answering import save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.formats import typed
from bot.forms import Question, open_form
from bot.options import one_line, picked, submitted
from bot.services import guide
from bot.services.flows import first_log


@app_commands.command(name="help", description="What I do, and what to do next")
async def help_(interaction: Interaction) -> None:
    await show(interaction, guide.next_step, interaction.guild_id)


async def _show_topic(pressed: Interaction) -> None:
    commands = {
        command.qualified_name: command.description
        for command in pressed.client.tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }
    await show_in_place(pressed, guide.topic, picked(pressed), commands)


async def _ask_what_they_did(pressed: Interaction) -> None:
    activity = Question("activity", "What did you work on?", example="Reading")
    length = Question("length", "For how long, up to now?", example="45 min or 1h30", filled="30 min")
    await open_form(pressed, "Log what you just did", "help.log", activity, length)


async def _log(interaction: Interaction) -> None:
    given = submitted(interaction)
    await save(interaction, first_log.log_time, one_line(given["activity"]), typed.length(given["length"]))


async def setup(bot: Daykeeper) -> None:
    bot.tree.add_command(help_)
    bot.actions |= {
        "help.next": lambda pressed: show_in_place(pressed, guide.next_step, pressed.guild_id),
        "help.topic": _show_topic,
        "help.discord": lambda pressed: show(pressed, guide.only_discord, pressed.guild_id),
        "help.log_form": _ask_what_they_did,
        "help.log": _log,
    }
