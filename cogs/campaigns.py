import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.answering import acknowledge, save, show
from bot.client import Daykeeper, Interaction
from bot.deals.doors import campaign_names, creator_of
from bot.deals.people import asker_of
from bot.discord_io.payload import with_file
from bot.messages.deals.campaigns import EXPORTED
from bot.options import choices, one_line
from bot.services.deals import access, campaigns, rosters, views
from domain.refusal import Refusal

_WHICH = "The campaign's name"
_OPTIONS = {
    "name": "What the managers call it; creators do not see this",
    "budget": "The most that all of its deals may cost, such as 10,000",
    "min_cpm": "The price of 1,000 views at which I open",
    "max_cpm": "The price of 1,000 views that I aim to stay under",
    "deliverables": "What each creator makes, such as one 60-second video",
    "platform": "Such as YouTube",
    "client": "Whom the sponsorship is for",
    "creators": "How many creators are planned",
    "due": "The due date, as creators are to read it",
    "terms": "The payment terms, such as 30 days after publishing",
    "brief": "What I may tell a creator who asks about the campaign",
    "approve": "True makes each of my counters wait for a manager",
}


@app_commands.guild_only()
class Campaigns(
    commands.GroupCog, group_name="campaign", group_description="Sponsorship campaigns, for their managers"
):
    @app_commands.command(description="Create a campaign, with its budget and CPM range")
    @app_commands.describe(**_OPTIONS, currency="Such as EUR; the default is USD")
    async def create(
        self,
        interaction: Interaction,
        name: str,
        budget: str,
        min_cpm: str,
        max_cpm: str,
        deliverables: str,
        platform: str | None = None,
        client: str | None = None,
        currency: str | None = None,
        creators: Range[int, 1, 10_000] | None = None,
        due: str | None = None,
        terms: str | None = None,
        brief: str | None = None,
        approve: bool | None = None,
    ) -> None:
        await save(interaction, campaigns.create, asker_of(interaction), dict(iter(interaction.namespace)))

    @app_commands.command(description="Change a campaign; the word none empties a text")
    @app_commands.describe(campaign=_WHICH, **_OPTIONS)
    @app_commands.autocomplete(campaign=campaign_names)
    async def edit(
        self,
        interaction: Interaction,
        campaign: str,
        name: str | None = None,
        budget: str | None = None,
        min_cpm: str | None = None,
        max_cpm: str | None = None,
        deliverables: str | None = None,
        platform: str | None = None,
        client: str | None = None,
        creators: Range[int, 0, 10_000] | None = None,
        due: str | None = None,
        terms: str | None = None,
        brief: str | None = None,
        approve: bool | None = None,
    ) -> None:
        typed = {option: value for option, value in interaction.namespace if option in _OPTIONS}
        await save(interaction, campaigns.edit, asker_of(interaction), one_line(campaign), typed)

    @app_commands.command(description="Preview a spreadsheet of creators, or see the rows that wait")
    @app_commands.describe(
        campaign=_WHICH, file="CSV or xlsx, with a column for the creator and one for views"
    )
    @app_commands.autocomplete(campaign=campaign_names)
    async def roster(
        self, interaction: Interaction, campaign: str, file: discord.Attachment | None = None
    ) -> None:
        from bot.deals.rosters import read

        asker, name = asker_of(interaction), one_line(campaign)
        if file is None:
            await show(interaction, rosters.show, asker, name)
            return
        await acknowledge(interaction)
        await interaction.client.app.ask(interaction.user.id, rosters.taking_rosters, asker, name)
        await save(
            interaction, rosters.preview, asker, name, await read(interaction.client, asker.server_id, file)
        )

    @app_commands.command(description="Give a waiting roster row its member, and make the offer")
    @app_commands.describe(campaign=_WHICH, row="The row's number or name", creator="A member of this server")
    @app_commands.autocomplete(campaign=campaign_names)
    async def link(self, interaction: Interaction, campaign: str, row: str, creator: discord.User) -> None:
        await acknowledge(interaction)
        member = await creator_of(interaction, creator)
        await save(
            interaction, rosters.link, asker_of(interaction), one_line(campaign), one_line(row), member
        )

    @link.autocomplete("row")
    async def _rows(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        asked = asker_of(interaction), one_line(interaction.namespace.campaign)
        try:
            return choices(
                so_far, await interaction.client.app.ask(interaction.user.id, rosters.waiting_rows, *asked)
            )
        except Refusal:
            return []

    @app_commands.command(name="show", description="A campaign's dashboard, or the list of campaigns")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def show_(self, interaction: Interaction, campaign: str = "") -> None:
        await show(interaction, views.show_campaign, asker_of(interaction), one_line(campaign))

    @app_commands.command(description="Stop opening deals, countering and reminding, until it is resumed")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def pause(self, interaction: Interaction, campaign: str) -> None:
        await save(interaction, campaigns.pause, asker_of(interaction), one_line(campaign))

    @app_commands.command(description="End a campaign's pause")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def resume(self, interaction: Interaction, campaign: str) -> None:
        await save(interaction, campaigns.resume, asker_of(interaction), one_line(campaign))

    @app_commands.command(description="End a campaign and its live deals; agreements stay")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def close(self, interaction: Interaction, campaign: str) -> None:
        await save(interaction, campaigns.close, asker_of(interaction), one_line(campaign))

    @app_commands.command(description="Remove a closed campaign, with its deals and their audit trail")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def delete(self, interaction: Interaction, campaign: str) -> None:
        await show(interaction, campaigns.ask_to_delete, asker_of(interaction), one_line(campaign))

    @app_commands.command(description="A campaign's deals and full audit trail, for a spreadsheet")
    @app_commands.describe(campaign=_WHICH)
    @app_commands.autocomplete(campaign=campaign_names)
    async def export(self, interaction: Interaction, campaign: str) -> None:
        from bot.deals.transfer import export_campaign  # late, so that an idle bot stays small

        await acknowledge(interaction)
        app, asker = interaction.client.app, asker_of(interaction)
        found = await app.ask(interaction.user.id, access.campaign_named, asker, one_line(campaign))
        content = await app.porter.run(export_campaign, app.db.folder, found.id, interaction.filesize_limit)
        await interaction.client.api.reply(interaction.token, with_file(EXPORTED, "campaign.zip", content))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Campaigns())
