"""From an attached file to the rows of a preview, each matched to a member where one fits."""

from dataclasses import replace

import discord

from bot.client import Daykeeper
from bot.deals import people
from bot.discord_io.api import NETWORK_ERRORS
from bot.formats.deals.roster import RosterRow, read_roster
from bot.formats.deals.sheets import MOST_BYTES
from bot.transit import scratch_folder
from domain.deals import pricing
from domain.deals.campaign import Prospect, Stage
from domain.refusal import NotAllowed, Refusal, TooLarge
from domain.text import shortened, storable
from domain.time import MINUTE

MATCHING_MAY_TAKE = 10 * MINUTE  # the reply must go out within 15


async def read(bot: Daykeeper, server_id: int, file: discord.Attachment) -> list[Prospect]:
    if file.size > MOST_BYTES:
        raise TooLarge(f"That file is over the limit of {MOST_BYTES // 2**20} MiB.")
    with scratch_folder(bot.app.db.folder, server_id) as scratch:
        await bot.api.download(file.url, scratch / "roster")
        roster = await bot.app.parser.run(read_roster, (scratch / "roster").read_bytes(), file.filename)
    rows = {
        problem.number: Prospect("", 0, problem.number, Stage.UNREADABLE, problem=problem.text)
        for problem in roster.problems
    }
    deadline = bot.app.clock.real() + MATCHING_MAY_TAKE
    for row in roster.rows:
        name = shortened(storable(row.name or row.handle), 100)
        unmatched = Prospect(
            "", 0, row.number, Stage.PREVIEW, name, None, pricing.typical_views(row.views), row.engagement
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
        creator = people.as_creator(found)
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
    return await people.member_called(bot.api, server_id, name) if name else None
