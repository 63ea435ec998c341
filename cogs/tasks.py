"""`/task` and its buttons. Each handler calls one use case, with `save` if it changes anything."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io.answering import one_line, own_choices, save, save_in_place, show
from bot.discord_io.buttons import bind
from bot.discord_io.client import Daykeeper, Interaction
from bot.tasks import task_list

_WHICH = "Its number, or a part of its text"


class Tasks(commands.GroupCog, group_name="task", group_description="A short list of things to do"):
    @app_commands.command(description="Put something on your list")
    @app_commands.describe(text="What is to be done")
    async def add(self, interaction: Interaction, text: str) -> None:
        await save(interaction, task_list.add, one_line(text))

    @app_commands.command(name="list", description="Your open tasks, with buttons to tick them off")
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, task_list.show_list)

    @app_commands.command(description="Tick a task off")
    @app_commands.describe(task=_WHICH)
    async def done(self, interaction: Interaction, task: str) -> None:
        await save(interaction, task_list.finish, one_line(task))

    @app_commands.command(description="Take a task off your list without finishing it")
    @app_commands.describe(task=_WHICH)
    async def remove(self, interaction: Interaction, task: str) -> None:
        await save(interaction, task_list.remove, one_line(task))

    @done.autocomplete("task")
    @remove.autocomplete("task")
    async def _open_tasks(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await own_choices(interaction, so_far, task_list.open_texts)


# A button's id carries its use case's arguments. With `owned`, only the list's owner may press it.
bind("task.tick", save_in_place, task_list.tick, owned=True)
bind("task.untick", save_in_place, task_list.untick, owned=True)
bind("task.finish", save, task_list.tick, owned=True)  # under a sprint's result, which stays


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Tasks())
