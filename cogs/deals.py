from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import acknowledge, save, show
from bot.client import Daykeeper, Interaction
from bot.deals.doors import campaign_names, creator_of, deal_numbers
from bot.deals.people import asker_of
from bot.options import one_line
from bot.services.deals import managers, opening, views

_WHICH = "Its number; leave it out in the deal's own thread"


@app_commands.guild_only()
class Deals(commands.GroupCog, group_name="deal", group_description="Sponsorship deals, for their managers"):
    @app_commands.command(name="open", description="Make a creator an offer, in a private thread")
    @app_commands.describe(
        campaign="The campaign's name",
        creator="A member of this server",
        views="Typical views, such as 50k; or those of several posts, newest first",
        engagement="Their engagement rate, such as 4%",
    )
    @app_commands.autocomplete(campaign=campaign_names)
    async def open_(
        self, interaction: Interaction, campaign: str, creator: discord.User, views: str, engagement: str = ""
    ) -> None:
        await acknowledge(interaction)
        asked = asker_of(interaction), one_line(campaign), await creator_of(interaction, creator)
        await save(interaction, opening.open_deal, *asked, views, one_line(engagement))

    @app_commands.command(name="list", description="List deals, newest first")
    @app_commands.describe(campaign="Only this campaign's", state="Only deals in this state")
    @app_commands.autocomplete(campaign=campaign_names)
    async def list_(
        self,
        interaction: Interaction,
        campaign: str = "",
        state: Literal["live", "escalated", "stale", "agreed", "rejected"] | None = None,
    ) -> None:
        await show(interaction, views.list_deals, asker_of(interaction), one_line(campaign), state or "all")

    @app_commands.command(name="show", description="A deal's figures and history")
    @app_commands.describe(deal=_WHICH)
    @app_commands.autocomplete(deal=deal_numbers)
    async def show_(self, interaction: Interaction, deal: str = "") -> None:
        await show(interaction, views.show_deal, asker_of(interaction), one_line(deal))

    @app_commands.command(description="Negotiate a deal yourself; I stop bargaining")
    @app_commands.describe(deal=_WHICH)
    @app_commands.autocomplete(deal=deal_numbers)
    async def takeover(self, interaction: Interaction, deal: str = "") -> None:
        await save(interaction, managers.take_over, asker_of(interaction), one_line(deal))

    @app_commands.command(description="Give a deal back to me; I restate our offer")
    @app_commands.describe(deal=_WHICH)
    @app_commands.autocomplete(deal=deal_numbers)
    async def handback(self, interaction: Interaction, deal: str = "") -> None:
        await save(interaction, managers.hand_back, asker_of(interaction), one_line(deal))

    @app_commands.command(description="Offer your own price, and other terms if you like")
    @app_commands.describe(
        price="The total; it may pass my ceiling, but not the budget",
        deal=_WHICH,
        deliverables="For this deal alone",
        due="The due date, for this deal alone",
        terms="The payment terms, for this deal alone",
    )
    @app_commands.autocomplete(deal=deal_numbers)
    async def offer(
        self,
        interaction: Interaction,
        price: str,
        deal: str = "",
        deliverables: Range[str, 1, 400] | None = None,
        due: Range[str, 1, 100] | None = None,
        terms: Range[str, 1, 400] | None = None,
    ) -> None:
        typed = {"deliverables": one_line(deliverables), "due": one_line(due), "terms": one_line(terms)}
        given = {name: text for name, text in typed.items() if text}
        await save(interaction, managers.offer, asker_of(interaction), one_line(deal), price, given)

    @app_commands.command(description="Withdraw our offer and end a deal")
    @app_commands.describe(deal=_WHICH)
    @app_commands.autocomplete(deal=deal_numbers)
    async def stop(self, interaction: Interaction, deal: str = "") -> None:
        await save(interaction, managers.stop, asker_of(interaction), one_line(deal))

    @app_commands.command(description="Cancel an agreement and free its money; the creator is told")
    @app_commands.describe(deal=_WHICH, reason="For the audit trail; the creator does not see it")
    @app_commands.autocomplete(deal=deal_numbers)
    async def void(
        self, interaction: Interaction, deal: str = "", reason: Range[str, 1, 500] | None = None
    ) -> None:
        await save(interaction, managers.void, asker_of(interaction), one_line(deal), one_line(reason))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Deals())
