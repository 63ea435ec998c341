"""The buttons under an offer, which are the creator's, and those under an escalation, the managers'."""

import contextlib
from collections.abc import Callable
from functools import partial

import discord

from bot.answering import acknowledge, save, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.deals.doors import check_fits, number_in
from bot.deals.listening import DealListener
from bot.deals.people import asker_of
from bot.discord_io.api import NETWORK_ERRORS
from bot.forms import Question, open_form
from bot.messages.model import Message
from bot.options import one_line, submitted
from bot.services.deals import creators, managers, views
from bot.services.deals.access import Card

LONGEST_ANSWER = 900  # so that it fits a message however much of it is escaped


async def _as_creator(use_case: Callable[..., Message], interaction: Interaction, *arguments: str) -> None:
    """After whatever they wrote before they pressed."""
    check_fits(use_case, arguments)
    catch_up, thread_id = DealListener.of(interaction.client).catch_up, interaction.channel_id or 0
    await acknowledge(interaction)
    async with catch_up.lock(thread_id):
        with contextlib.suppress(discord.HTTPException, *NETWORK_ERRORS):  # a press cannot be repeated later
            await catch_up.read_missed(thread_id)
        await save(interaction, use_case, interaction.guild_id or 0, *arguments)


async def _open_counter_form(interaction: Interaction, deal_id: str) -> None:
    app = interaction.client.app
    talk = await app.ask(interaction.user.id, creators.own_deal, interaction.guild_id or 0, deal_id)
    amount = Question("amount", f"The total that you ask, in {talk.campaign.currency}", longest=100)
    await open_form(interaction, "Your counter", f"deal.countered:{deal_id}", amount)


async def _countered(interaction: Interaction, deal_id: str) -> None:
    await _as_creator(creators.counter, interaction, deal_id, one_line(submitted(interaction)["amount"]))


async def _as_manager(
    use_case: Callable[..., Message], interaction: Interaction, deal_id: str, which: str
) -> None:
    await save(interaction, use_case, asker_of(interaction), Card(deal_id, which))


async def _open_price_form(interaction: Interaction, deal_id: str, which: str) -> None:
    app = interaction.client.app
    talk = await app.ask(interaction.user.id, managers.live_deal, asker_of(interaction), Card(deal_id, which))
    amount = Question("amount", f"The total to offer, in {talk.campaign.currency}", longest=100)
    await open_form(
        interaction, f"Counter in deal {talk.deal.number}", f"deal.priced:{deal_id}:{which}", amount
    )


async def _priced(interaction: Interaction, deal_id: str, which: str) -> None:
    typed = submitted(interaction)["amount"]
    await save(interaction, managers.offer, asker_of(interaction), Card(deal_id, which), typed, {})


async def _open_answer_form(interaction: Interaction, deal_id: str) -> None:
    app = interaction.client.app
    talk = await app.ask(interaction.user.id, managers.live_deal, asker_of(interaction), Card(deal_id))
    text = Question("text", "What the creator will read", longest=LONGEST_ANSWER)
    await open_form(interaction, f"Answer in deal {talk.deal.number}", f"deal.answered:{deal_id}", text)


async def _answered(interaction: Interaction, deal_id: str) -> None:
    text = one_line(submitted(interaction)["text"])[:LONGEST_ANSWER]
    await save(interaction, managers.answer, asker_of(interaction), Card(deal_id), text)


async def _join(interaction: Interaction, deal_id: str) -> None:
    await save(interaction, managers.join, asker_of(interaction), Card(deal_id))


async def _show(interaction: Interaction, deal_id: str, up_to: str) -> None:
    # Only a page of the manager's own is replaced: the figures must never go into a card that others read.
    await acknowledge(interaction, in_place=bool(interaction.message and interaction.message.flags.ephemeral))
    await show(interaction, views.show_deal, asker_of(interaction), Card(deal_id), number_in(up_to))


async def _list(interaction: Interaction, campaign_id: str, which: str, beyond: str) -> None:
    await show_in_place(
        interaction, views.page_of_deals, asker_of(interaction), campaign_id, which, number_in(beyond)
    )


async def setup(bot: Daykeeper) -> None:
    bot.actions |= {
        "deal.accept": partial(_as_creator, creators.accept),
        "deal.decline": partial(_as_creator, creators.decline),
        "deal.person": partial(_as_creator, creators.ask_for_a_person),
        "deal.counter": _open_counter_form,
        "deal.countered": _countered,
        "deal.approve": partial(_as_manager, managers.approve),
        "deal.handback": partial(_as_manager, managers.hand_back),
        "deal.takeover": partial(_as_manager, managers.take_over),
        "deal.reject": partial(_as_manager, managers.stop),
        "deal.price": _open_price_form,
        "deal.priced": _priced,
        "deal.answer": _open_answer_form,
        "deal.answered": _answered,
        "deal.join": _join,
        "deal.show": _show,
        "deal.list": _list,
    }
