"""A form of text fields. `options.submitted` reads them."""

from typing import NamedTuple

import discord

from bot.client import Interaction

_LONGEST_LINE = 100  # a longer answer gets a box of several lines


class Question(NamedTuple):
    key: str
    label: str
    example: str | None = None
    filled: str | None = None
    longest: int = 60


async def open_form(pressed: Interaction, title: str, action: str, *questions: Question) -> None:
    form = discord.ui.Modal(title=title, custom_id=action)
    for key, label, example, filled, longest in questions:
        style = discord.TextStyle.paragraph if longest > _LONGEST_LINE else discord.TextStyle.short
        field = discord.ui.TextInput[discord.ui.Modal](
            custom_id=key, placeholder=example, default=filled, max_length=longest, style=style
        )
        form.add_item(discord.ui.Label(text=label, component=field))
    form.stop()  # its custom id routes the answer, so the library need not keep it
    await pressed.response.send_modal(form)
