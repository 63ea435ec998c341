"""Takes a press to its handler. Messages outlive upgrades, so an id may be of an older form."""

import re
import traceback
from collections.abc import Awaitable, Callable, Mapping

from domain.refusal import Refusal
from domain.text import storable

Handler = Callable[..., Awaitable[None]]

_PAST_THE_DOOR = ("bot.", "discord.", "domain.", "storage.")


class StaleButton(Refusal):
    def __init__(self) -> None:
        super().__init__("That button is from another version of me. Run the command again.")


async def route(handlers: Mapping[str, Handler], interaction: object, custom_id: str) -> None:
    action, *arguments = storable(custom_id).split(":")
    if action not in handlers or any(map(_is_beyond_64_bits, arguments)):
        raise StaleButton
    try:
        await handlers[action](interaction, *arguments)
    except (KeyError, TypeError, ValueError) as error:
        if _came_from_a_use_case(error):
            raise
        raise StaleButton from None


def _is_beyond_64_bits(part: str) -> bool:
    return bool(re.fullmatch(r"\d+", part)) and int(part) >= 2**63


def _came_from_a_use_case(error: Exception) -> bool:
    """A handler itself only reads the id and the form, so an error of its own means that they differ."""
    _, *frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals["__name__"].startswith(_PAST_THE_DOOR) for frame, _ in frames)
