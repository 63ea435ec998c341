"""Reads what a manager gives with a command: campaigns, deals, creators and roster files."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.core.temp_files import scratch_folder
from bot.deals import listener, managers, setup
from bot.deals.managers import Creator
from bot.deals.roster_file import RosterRow, read_roster
from bot.deals.setup import Requester
from bot.deals.sheets import MAX_BYTES
from bot.discord_io.answering import choices, one_line
from bot.discord_io.api import NETWORK_ERRORS
from bot.discord_io.client import Daykeeper, Interaction
from bot.discord_io.private_api import role_ids
from domain.deals import campaign
from domain.deals.campaign import Prospect, Stage
from domain.refusal import NotAllowed, Refusal, TooLarge
from domain.text import shortened, storable
from domain.time import MINUTE

MATCHING_MAY_TAKE = 10 * MINUTE  # the reply must go out within 15


# -- What the cogs of campaigns and deals share.


async def campaign_names(interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
    try:
        names = await interaction.client.app.ask(
            interaction.user.id, managers.campaign_names, requester_of(interaction)
        )
    except Refusal:
        return []
    return choices(so_far, names)


async def deal_numbers(interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
    app, requester = interaction.client.app, requester_of(interaction)
    try:
        return choices(
            "", await app.ask(interaction.user.id, managers.deal_choices, requester, one_line(so_far))
        )
    except Refusal:
        return []


async def creator_of(interaction: Interaction, user: discord.Member | discord.User) -> Creator:
    await interaction.client.app.ask(interaction.user.id, setup.as_manager, requester_of(interaction))
    if user.bot or not isinstance(user, discord.Member):
        raise Refusal("The creator must be a person who is in this server.")
    try:
        await interaction.client.access.check(user.id, interaction.guild_id)
    except NotAllowed:
        raise Refusal("The operator does not let that member use me, so they could not answer.") from None
    return Creator(user.id, one_line(user.display_name))


def requester_of(interaction: discord.Interaction[Any]) -> Requester:
    runs_server = interaction.permissions.manage_guild or interaction.permissions.administrator
    return Requester(
        interaction.guild_id or 0, interaction.channel_id or 0, role_ids(interaction.user), runs_server
    )


# -- From an attached file to the rows of a preview, each matched to a member where one fits.


async def read(bot: Daykeeper, server_id: int, file: discord.Attachment) -> list[Prospect]:
    if file.size > MAX_BYTES:
        raise TooLarge(f"That file is over the limit of {MAX_BYTES // 2**20} MiB.")
    with scratch_folder(bot.app.db.folder, server_id) as scratch:
        await bot.api.download(file.url, scratch / "roster")
        roster = await bot.app.upload_worker.run(
            read_roster, (scratch / "roster").read_bytes(), file.filename
        )
    rows = {
        problem.number: Prospect("", 0, problem.number, Stage.UNREADABLE, problem=problem.text)
        for problem in roster.problems
    }
    deadline = bot.app.clock.real() + MATCHING_MAY_TAKE
    for row in roster.rows:
        name = shortened(storable(row.name or row.handle), 100)
        unmatched = Prospect(
            "", 0, row.number, Stage.PREVIEW, name, None, campaign.typical_views(row.views), row.engagement
        )
        if bot.app.clock.real() < deadline:
            rows[row.number] = await _matched(bot, server_id, row, unmatched)
        else:
            rows[row.number] = replace(unmatched, problem="I ran out of time to look them up.")
    return [rows[number] for number in sorted(rows)]


async def _matched(bot: Daykeeper, server_id: int, row: RosterRow, unmatched: Prospect) -> Prospect:
    try:
        found = await _member(bot, server_id, row)
        if found is None or found.bot:
            return unmatched
        creator = listener.as_creator(found)
        await bot.access.check(creator.id, server_id)
    except NotAllowed:
        return replace(unmatched, problem="The operator does not let this member use me.")
    except (discord.HTTPException, *NETWORK_ERRORS):
        raise Refusal("Discord would not let me look up members, so nothing was saved. Try again.") from None
    return replace(unmatched, creator_id=creator.id, name=unmatched.name or creator.name)


async def _member(bot: Daykeeper, server_id: int, row: RosterRow) -> discord.Member | None:
    """By the surest thing that the row has, and by nothing else: a namesake must not get the offer."""
    if row.discord_id:
        return await bot.api.member(server_id, row.discord_id)
    name = row.handle or row.name
    return await listener.member_called(bot.api, server_id, name) if name else None
