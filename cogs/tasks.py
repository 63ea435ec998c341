from discord import app_commands
from discord.ext import commands

from bot.answering import check_owner, save, save_in_place, show
from bot.client import Daykeeper, Interaction
from bot.options import one_line, own_choices
from bot.services.flows import summaries
from bot.services.nudges import tasks

_WHICH = "Its number, or a part of its text"


class Tasks(commands.GroupCog, group_name="task", group_description="A short list of things to do"):
    @app_commands.command(description="Put something on your list")
    @app_commands.describe(text="What is to be done")
    async def add(self, interaction: Interaction, text: str) -> None:
        await save(interaction, tasks.add, one_line(text))

    @app_commands.command(name="list", description="Your open tasks, with buttons to tick them off")
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, tasks.show_list)

    @app_commands.command(description="Tick a task off")
    @app_commands.describe(task=_WHICH)
    async def done(self, interaction: Interaction, task: str) -> None:
        await save(interaction, summaries.finish_task, one_line(task))

    @app_commands.command(description="Take a task off your list without finishing it")
    @app_commands.describe(task=_WHICH)
    async def remove(self, interaction: Interaction, task: str) -> None:
        await save(interaction, tasks.remove, one_line(task))

    @done.autocomplete("task")
    @remove.autocomplete("task")
    async def _open_tasks(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, tasks.texts)


async def _finish(pressed: Interaction, owner: str, added_at: str) -> None:
    """Under a sprint's result, which stays as it is."""
    check_owner(pressed, owner)
    await save(pressed, summaries.tick_task, int(added_at))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Tasks())
    bot.actions |= {
        "task.tick": lambda pressed, owner, task: save_in_place(
            pressed, owner, summaries.tick_task, int(task)
        ),
        "task.untick": lambda pressed, owner, task: save_in_place(pressed, owner, tasks.untick, int(task)),
        "task.finish": _finish,
    }
