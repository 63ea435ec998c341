"""Checks of the token, the application's switches, the intents and each server's permissions."""

from collections.abc import AsyncIterator, Iterator

from bot.config import Settings
from bot.discord_io.gateway import DiscordRefused
from bot.setup.checks.finding import Finding, Level
from bot.setup.discord_probe import Application, DiscordProbe, Unreachable
from bot.setup.invite import invite_link, missing_permissions

# The check itself must never be the login that makes Discord reset the token.
LOGINS_TO_SPARE = 20


async def discord_account(settings: Settings) -> AsyncIterator[Finding]:
    if settings.token is None:
        yield Finding(Level.FAILED, "Token", "DISCORD_TOKEN is not set; run `daykeeper setup`.")
        return
    probe = DiscordProbe(settings, settings.token.get_secret_value())
    try:
        application = await probe.application()
    except (DiscordRefused, Unreachable) as error:
        yield Finding(Level.FAILED, "Token", str(error))
        return
    yield Finding(Level.OK, "Token", f"It is that of {application.name}.")
    for finding in _switches(application, settings):
        yield finding
    try:
        yield await _intents(probe, settings)
    except (DiscordRefused, Unreachable) as error:
        yield Finding(Level.FAILED, "Intents", str(error))
    try:
        async for finding in _permissions(probe, application, settings):
            yield finding
    except (DiscordRefused, Unreachable) as error:
        yield Finding(Level.FAILED, "Permissions", str(error))


def _switches(application: Application, settings: Settings) -> Iterator[Finding]:
    if application.interactions_endpoint_url:
        text = "Commands go to another program; clear Interactions Endpoint URL under General Information."
        yield Finding(Level.FAILED, "Application", text)
    if application.bot_require_code_grant:
        text = "The invite link cannot work; switch off Requires OAuth2 Code Grant on the Bot page."
        yield Finding(Level.FAILED, "Application", text)
    if application.bot_public and not (settings.allowed_servers or settings.allowed_users):
        text = "Anyone can invite the bot; to prevent it, switch off Public Bot on the Bot page."
        yield Finding(Level.NOTE, "Application", text)
    text = (
        "Message Content Intent is on, so creators can write freely in deal threads."
        if application.may_read_messages
        else "Message Content Intent is off, so in a server I read only what mentions me. For deals and "
        "channel sources, switch it on on the Bot page and restart."
    )
    yield Finding(Level.NOTE, "Application", text)


async def _intents(probe: DiscordProbe, settings: Settings) -> Finding:
    gateway = await probe.gateway()
    left = gateway.session_start_limit.remaining
    if left < LOGINS_TO_SPARE:
        text = f"Only {left} of today's logins are left; stop whatever keeps restarting the bot."
        return Finding(Level.FAILED, "Intents", text)
    await probe.identify(((settings.shard_ids or [0])[0], settings.shard_count or gateway.shards))
    return Finding(Level.OK, "Intents", f"The gateway took a login; {left - 1} are left today.")


async def _permissions(
    probe: DiscordProbe, application: Application, settings: Settings
) -> AsyncIterator[Finding]:
    allowed = settings.allowed_servers
    servers = [server for server in await probe.servers() if not allowed or server.id in allowed]
    complete = 0
    for server in servers:
        if missing := missing_permissions(server.permissions):
            link = invite_link(application.id, server.id)
            text = f"In {server.name} the bot lacks {', '.join(missing)}; invite it again with {link}"
            yield Finding(Level.FAILED, "Permissions", text)
        else:
            complete += 1
    if complete:
        yield Finding(Level.OK, "Permissions", f"Complete in {complete} of {len(servers)} servers.")
    where = "no server of DAYKEEPER_ALLOWED_SERVERS" if allowed else "no server yet"
    lead = "Add the bot to another server" if servers else f"The bot is in {where}; add it"
    yield Finding(Level.NOTE, "Invite", f"{lead} with {invite_link(application.id)}")
