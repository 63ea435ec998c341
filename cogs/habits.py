from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import save, save_in_place, show
from bot.client import Daykeeper, Interaction
from bot.options import one_line, own_choices
from bot.services.flows import habit_commands
from bot.services.habits import resetting

Choices = list[app_commands.Choice[str]]


class Habits(commands.GroupCog, group_name="habits", group_description="What I have learned about you"):
    @app_commands.command(name="show", description="Your hours and preferences, and how much they rest on")
    async def show_(self, interaction: Interaction) -> None:
        await show(interaction, habit_commands.show_habits)

    @app_commands.command(description="Forget all that I have learned about you, or one thing")
    @app_commands.describe(
        control="Forget only this, such as sprint_length", device="Forget only this device and its reports"
    )
    async def reset(
        self,
        interaction: Interaction,
        control: Range[str, 1, 100] | None = None,
        device: Range[str, 1, 100] | None = None,
    ) -> None:
        if control is None and device is None:
            await show(interaction, resetting.confirm_reset)
        else:
            only = control and one_line(control), device and one_line(device)
            await save(interaction, habit_commands.reset_habits, *only)

    @reset.autocomplete("control")
    async def _controls(self, interaction: Interaction, so_far: str) -> Choices:
        return await own_choices(interaction, so_far, resetting.controls)

    @reset.autocomplete("device")
    async def _devices(self, interaction: Interaction, so_far: str) -> Choices:
        return await own_choices(interaction, so_far, resetting.device_names)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Habits())
    bot.actions |= {
        "habits.relearn": lambda pressed, owner: save_in_place(pressed, owner, resetting.relearn_hours),
        "habits.forget": lambda pressed, owner: save_in_place(
            pressed, owner, habit_commands.reset_habits, None, None
        ),
    }
