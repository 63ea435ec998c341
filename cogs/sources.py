import secrets
import uuid
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.answering import acknowledge, save, save_in_place, save_showing_secret, show, show_in_place
from bot.client import Daykeeper, Interaction
from bot.formats.zones import zone_named
from bot.options import choices, one_line
from bot.services import sources
from bot.services.flows import device_reports
from domain.sources import SourceKind, no_token, token_hash


class Sources(commands.GroupCog, group_name="source", group_description="What reports your activity to me"):
    @app_commands.command(description="Connect your computer, editor, phone, GitHub or any program")
    @app_commands.describe(
        kind="activitywatch: a computer; wakatime: an editor; channel: a Discord webhook; generic: anything",
        name="Your name for it",
        login="For github: your login there",
    )
    async def add(
        self,
        interaction: Interaction,
        kind: Literal["activitywatch", "wakatime", "phone", "github", "signed", "channel", "generic"],
        name: app_commands.Range[str, 1, 50] | None = None,
        login: app_commands.Range[str, 1, 100] | None = None,
    ) -> None:
        await _add(interaction, SourceKind(kind), one_line(name), one_line(login))

    @app_commands.command(
        name="list", description="Your sources, when each was last heard, and its last error"
    )
    async def list_(self, interaction: Interaction) -> None:
        await show(interaction, sources.list_sources, interaction.client.web.unsigned)

    @app_commands.command(description="Stop a source's token or secret from working")
    @app_commands.describe(name="The source's name")
    async def revoke(self, interaction: Interaction, name: app_commands.Range[str, 1, 50]) -> None:
        await save(interaction, sources.revoke_source, one_line(name))

    @revoke.autocomplete("name")
    async def _names(self, interaction: Interaction, so_far: str) -> list[app_commands.Choice[str]]:
        return choices(so_far, await interaction.client.app.ask(interaction.user.id, sources.names))


class _Credentials:
    """Hexadecimal, so that a double click selects one whole and no markup can alter it."""

    def __init__(self, kind: SourceKind) -> None:
        self.source_id = secrets.token_hex(8)
        if kind.signs:  # 48 such digits are also base64, which Standard Webhooks asks for
            self.shown = self.secret = f"whsec_{secrets.token_hex(24)}"
            self.hash = no_token(self.source_id)
        else:  # WakaTime's client takes nothing but a UUID
            self.shown = (
                f"waka_{uuid.uuid4()}" if kind is SourceKind.WAKATIME else f"dk_{secrets.token_hex(20)}"
            )
            self.secret, self.hash = "", token_hash(self.shown)


def _needed_mention(bot: Daykeeper) -> str:
    return bot.user.mention if bot.user and not bot.intents.message_content else ""


async def _add(interaction: Interaction, kind: SourceKind, name: str = "", login: str = "") -> None:
    new, mention = _Credentials(kind), _needed_mention(interaction.client)
    await save_showing_secret(
        interaction,
        new.shown,
        sources.add_source,
        kind,
        name,
        new.source_id,
        new.hash,
        signing_secret=new.secret,
        login=login,
        mention=mention,
    )


async def _renew(interaction: Interaction, source_id: str) -> None:
    await acknowledge(interaction, in_place=True)
    old = await interaction.client.app.ask(interaction.user.id, sources.own_source, source_id)
    new, mention = _Credentials(old.kind), _needed_mention(interaction.client)
    await save_showing_secret(
        interaction,
        new.shown,
        sources.renew_token,
        old.id,
        new.source_id,
        new.hash,
        signing_secret=new.secret,
        mention=mention,
    )


async def _turn_page(interaction: Interaction, page: str) -> None:
    await show_in_place(interaction, sources.list_sources, interaction.client.web.unsigned, int(page))


async def _switch_zone(pressed: Interaction, owner_id: str, zone: str) -> None:
    await save_in_place(pressed, owner_id, device_reports.switch_zone, zone_named(zone))


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Sources())
    bot.actions |= {
        "source.connect": lambda pressed, kind="activitywatch": _add(pressed, SourceKind(kind)),
        "source.renew": _renew,
        "source.list": _turn_page,
        "source.zone": _switch_zone,
    }
