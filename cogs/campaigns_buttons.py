"""The buttons under a campaign's messages. Each answer replaces the message, which only its manager sees."""

from collections.abc import Callable
from functools import partial

from bot.answering import acknowledge, save, show_in_place
from bot.client import Daykeeper, Interaction
from bot.deals.doors import check_fits, number_in
from bot.deals.people import asker_of
from bot.messages.model import Message
from bot.services.deals import campaigns, rosters, views


async def _decide(use_case: Callable[..., Message], interaction: Interaction, *arguments: str) -> None:
    check_fits(use_case, arguments)
    await acknowledge(interaction, in_place=True)
    await save(interaction, use_case, asker_of(interaction), *arguments)


async def _turn_page(query: Callable[..., Message], interaction: Interaction, *arguments: str) -> None:
    check_fits(query, arguments)
    *which, skip = arguments
    await show_in_place(interaction, query, asker_of(interaction), *which, number_in(skip))


async def setup(bot: Daykeeper) -> None:
    bot.actions |= {
        "campaign.close": partial(_decide, campaigns.close_now),
        "campaign.delete": partial(_decide, campaigns.delete),
        "campaign.list": partial(_turn_page, views.list_campaigns),
        "roster.send": partial(_decide, rosters.confirm),
        "roster.discard": partial(_decide, rosters.discard),
        "roster.clear": partial(_decide, rosters.discard_waiting),
        "roster.page": partial(_turn_page, rosters.show_page),
    }
