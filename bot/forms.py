"""A form of short answers. `options.submitted` reads them."""

from typing import NamedTuple

import discord

from bot.client import Interaction

_LONGEST_ANSWER = 60


class Question(NamedTuple):
    key: str
    label: str
    example: str
    filled: str | None = None


async def open_form(pressed: Interaction, title: str, action: str, *questions: Question) -> None:
    form = discord.ui.Modal(title=title, custom_id=action)
    for key, label, example, filled in questions:
        field = discord.ui.TextInput[discord.ui.Modal](
            custom_id=key, placeholder=example, default=filled, max_length=_LONGEST_ANSWER
        )
        form.add_item(discord.ui.Label(text=label, component=field))
    form.stop()  # its custom id routes the answer, so the library need not keep it
    await pressed.response.send_modal(form)
