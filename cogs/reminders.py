from collections.abc import Callable

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import check_owner, save, save_in_place, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.options import one_line
from bot.services.reminders import buttons, previews, reminding
from domain.refusal import NotStarted
from domain.reminders.model import LONGEST_TEXT


class Reminders(commands.Cog):
    @app_commands.command(description="Have me remind you of something, once or again and again")
    @app_commands.describe(
        when="Such as in 20 min, tomorrow 9, Friday at 3pm or every weekday at 8",
        text="What to remind you of",
        repeat="Such as daily, every other Friday or monthly (default: once)",
    )
    async def remind(
        self,
        interaction: Interaction,
        when: Range[str, 1, 100],
        text: Range[str, 1, LONGEST_TEXT],
        repeat: Range[str, 1, 100] | None = None,
    ) -> None:
        await save(interaction, reminding.remind, one_line(when), one_line(text), one_line(repeat))

    @remind.autocomplete("when")
    async def _when(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await _preview(interaction, previews.for_when, so_far, interaction.namespace.repeat)

    @remind.autocomplete("repeat")
    async def _repeat(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return await _preview(interaction, previews.for_repeat, so_far, interaction.namespace.when)

    @app_commands.command(description="Your reminders, to read or cancel")
    async def reminders(self, interaction: Interaction) -> None:
        await show(interaction, reminding.list_reminders, 0)


async def _preview(
    interaction: Interaction,
    read: Callable[[str, str, str, int], previews.Choices],
    so_far: str,
    other: str | None,
) -> list[app_commands.Choice[str]]:
    try:
        found = await interaction.client.app.ask(
            interaction.user.id,
            lambda call: read(one_line(so_far), one_line(other), call.member.zone, call.now),
        )
    except NotStarted:
        return []
    return [app_commands.Choice(name=label, value=value) for label, value in found]


def _is_shared(pressed: Interaction) -> bool:
    return pressed.guild_id is not None and not (pressed.message and pressed.message.flags.ephemeral)


async def _done(pressed: Interaction, owner: str, reminder_id: str, rang_at: str) -> None:
    await save_in_place(pressed, owner, buttons.mark_done, reminder_id, rang_at, _is_shared(pressed))


async def _snooze(pressed: Interaction, owner: str, reminder_id: str, rang_at: str, length: str) -> None:
    await save_in_place(pressed, owner, buttons.snooze, reminder_id, rang_at, length, _is_shared(pressed))


async def _cancel(pressed: Interaction, owner: str, reminder_id: str) -> None:
    await save_in_place(pressed, owner, buttons.cancel, reminder_id, _is_shared(pressed))


async def _reveal(pressed: Interaction, owner: str, reminder_id: str) -> None:
    check_owner(pressed, owner)
    await show(pressed, buttons.reveal, reminder_id)


async def _remove(pressed: Interaction, owner: str, reminder_id: str, page: str) -> None:
    await save_in_place(pressed, owner, buttons.remove_from_list, reminder_id, int(page))


async def _turn_page(pressed: Interaction, owner: str, page: str) -> None:
    check_owner(pressed, owner)
    await show_in_place(pressed, reminding.list_reminders, int(page))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Reminders())
    bot.actions |= {
        "remind.done": _done,
        "remind.snooze": _snooze,
        "remind.cancel": _cancel,
        "remind.show": _reveal,
        "remind.remove": _remove,
        "remind.list": _turn_page,
    }
