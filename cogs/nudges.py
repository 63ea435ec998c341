from discord import app_commands

from bot.answering import acknowledge, check_owner, save, save_in_place
from bot.client import Daykeeper, Interaction
from bot.formats import typed
from bot.services.flows import days_off, nudge_answers
from domain.nudges.model import Answer


@app_commands.command(description="No nudges for a while; scoring goes on")
@app_commands.describe(length="How long: 45, 2h or 3 days, or off (default: your usual, or an hour)")
async def snooze(interaction: Interaction, length: str | None = None) -> None:
    minutes = typed.minutes(length)
    if minutes == 0:
        await save(interaction, nudge_answers.wake)
    else:
        await save(interaction, nudge_answers.snooze, minutes)


async def _answer(pressed: Interaction, owner: str, at: str, answer: str) -> None:
    check_owner(pressed, owner)
    await save(pressed, nudge_answers.answer, int(at), Answer(answer))


async def _snooze_instead(pressed: Interaction, minutes: str) -> None:
    await acknowledge(pressed, in_place=True)
    await save(pressed, nudge_answers.snooze, int(minutes))


async def _wake(pressed: Interaction) -> None:
    await acknowledge(pressed, in_place=True)
    await save(pressed, nudge_answers.wake)


async def _take_day_off(pressed: Interaction, owner: str, at: str) -> None:
    check_owner(pressed, owner)
    await save(pressed, days_off.take, int(at))


async def setup(bot: Daykeeper) -> None:
    bot.tree.add_command(snooze)
    bot.actions |= {
        "nudge.answer": _answer,
        "nudge.snooze": _snooze_instead,
        "nudge.wake": _wake,
        "rest.take": _take_day_off,
        "rest.undo": lambda pressed, owner, at: save_in_place(pressed, owner, days_off.take_back, int(at)),
        "rest.weekly": lambda pressed, owner, at: save_in_place(
            pressed, owner, days_off.take_weekly, int(at)
        ),
    }
