import secrets

import discord
from discord import app_commands

from bot.answering import save, save_showing_secret
from bot.client import Daykeeper, Interaction
from bot.deals.people import asker_of
from bot.messages.deals import setup as messages
from bot.services.deals.setup import make_token, revoke_token, set_up
from domain.deals.campaign import Setup
from domain.sources import token_hash

_EVERYWHERE = ("view_channel", "embed_links", "read_message_history")
_FOR_THREADS = (*_EVERYWHERE, "create_private_threads", "send_messages_in_threads")
_FOR_ESCALATIONS = (*_EVERYWHERE, "send_messages")


@app_commands.command(description="Turn on sponsorship deals, or move them")
@app_commands.describe(
    channel="Each deal gets a private thread here; creators must be able to see it",
    escalations="Where I call the managers and send receipts; keep it to them",
    managers="The role that runs campaigns",
)
async def deals(
    interaction: Interaction,
    channel: discord.TextChannel,
    escalations: discord.TextChannel,
    managers: discord.Role,
) -> None:
    warnings = [*_lacking(channel, _FOR_THREADS), *_lacking(escalations, _FOR_ESCALATIONS)]
    if escalations == channel or escalations.permissions_for(escalations.guild.default_role).view_channel:
        warnings.append(messages.open_to_all(escalations.id))
    if not interaction.client.intents.message_content:
        warnings.append(messages.NO_CONTENT)
    wanted = Setup(channel.guild.id, channel.id, escalations.id, managers.id)
    await save(interaction, set_up, asker_of(interaction), wanted, warnings)


@app_commands.command(description="Make this server's token for the deal routes, in place of any earlier one")
@app_commands.describe(revoke="True ends the present token, and makes no new one")
async def token(interaction: Interaction, revoke: bool = False) -> None:
    if revoke:
        await save(interaction, revoke_token, asker_of(interaction))
        return
    secret = f"dk_{secrets.token_hex(20)}"
    await save_showing_secret(
        interaction, secret, make_token, asker_of(interaction), secrets.token_hex(8), token_hash(secret)
    )


def _lacking(channel: discord.TextChannel, needed: tuple[str, ...]) -> list[str]:
    granted = channel.permissions_for(channel.guild.me)
    missing = [name.replace("_", " ").title() for name in needed if not getattr(granted, name)]
    return [messages.lacking(channel.id, missing)] if missing else []


async def setup(bot: Daykeeper) -> None:
    bot.add_subcommand("server", deals)
    bot.add_subcommand("server", token)
