"""The checks of `daykeeper doctor`. They change nothing, so they are safe beside a running bot."""

import asyncio
import errno
import json
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

import aiohttp

from bot.core.config import Settings, is_loopback
from bot.core.language_model import LanguageModel, NoAnswer
from bot.discord_io.gateway import DiscordRefused
from bot.memory.embedding_worker import EmbeddingModel, lost_without, missing
from bot.setup import container
from bot.setup.discord_probe import (
    Application,
    DiscordProbe,
    DiscordUnreachable,
    invite_link,
    missing_permissions,
)
from bot.startup import WAITING
from bot.text import embedding_model
from bot.text.embedding_model import NoModel, load
from bot.voice import prompts
from bot.voice.personas import load_mood_rules, load_personas
from bot.voice.prompts import score_in
from bot.web.server import cannot_listen
from domain.refusal import Refusal
from storage.database import engine_for
from storage.folder import is_running

_SUBJECT = "Embeddings"


_MADE_UP = {"activity": [{"app": "VS Code", "usual_category": "productive", "minutes": 15}]}


# The check itself must never be the login that makes Discord reset the token.
LOGINS_TO_SPARE = 20


LITTLE_SPACE = 100 * 2**20


class Level(StrEnum):
    OK = "ok"
    NOTE = "note"  # worth knowing, and the bot works
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    text: str  # for a failure, one sentence that says what to do


# -- The bot runs without its embedding model, so only a folder that does not hold one is a failure.


async def embedding_models(settings: Settings) -> AsyncIterator[Finding]:
    embedding_model.use_cache(settings.model_cache)
    if not (names := embedding_model.chosen_models(settings.embedding_model)):
        lost = lost_without(embedding_model.DEFAULT_MODEL)
        yield Finding(Level.NOTE, _SUBJECT, f"DAYKEEPER_EMBEDDING_MODEL is off, so {lost}.")
    for name in names:
        yield await _finding(EmbeddingModel(name))


async def _finding(model: EmbeddingModel) -> Finding:
    try:
        await model.run(partial(load, model.name))
    except NoModel as error:
        level = Level.FAILED if embedding_model.is_folder(model.name) else Level.NOTE
        return Finding(level, _SUBJECT, missing(model.name, error))
    finally:
        model.worker.stop()
    return Finding(Level.OK, _SUBJECT, f"The embedding model {model.name} is here, and loads.")


async def language_model(settings: Settings) -> AsyncIterator[Finding]:
    if not settings.llm_url:
        yield Finding(Level.OK, "Model", "None is set; the rules answer and score.")
        return
    try:
        answer = await LanguageModel(settings).ask(prompts.score(_MADE_UP))
    except NoAnswer as why:
        yield Finding(
            Level.FAILED, "Model", f"No answer, because {why}; check LLM_BASE_URL, LLM_MODEL and LLM_API_KEY."
        )
        return
    if score_in(answer) is None:
        yield Finding(
            Level.FAILED, "Model", "It answers, but not with the JSON asked for; try another LLM_MODEL."
        )
    else:
        yield Finding(Level.OK, "Model", f"{settings.llm_model} scored a made-up quarter hour.")


# -- Checks of the port, of who holds it, and of the address that members are given.


async def instance_and_port(settings: Settings) -> AsyncIterator[Finding]:
    running, port = _is_running(settings), settings.port
    if running:
        text = f"Daykeeper is already running on {settings.data_dir}; stop it before you start another."
        yield Finding(Level.NOTE, "Instance", text)
    else:
        yield Finding(Level.OK, "Instance", "No Daykeeper is running on this data folder.")
    try:
        listener = await asyncio.get_running_loop().create_server(asyncio.Protocol, settings.host, port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE or not await _answers_as_daykeeper(settings):
            yield Finding(Level.FAILED, "Port", cannot_listen(error, settings.host, port))
            return
        trouble = await _why_not_ready(settings)
        if trouble.startswith(WAITING):  # it does not hold the data folder meanwhile
            yield Finding(Level.FAILED, "Running bot", f"{trouble} It starts by itself once that is mended.")
        elif running:
            yield Finding(Level.OK, "Port", f"The running Daykeeper answers on port {port}.")
            if trouble:
                yield Finding(Level.FAILED, "Running bot", f"{trouble} Its log says more.")
        else:
            text = f"A Daykeeper on another data folder holds port {port}; stop it, or change DAYKEEPER_PORT."
            yield Finding(Level.FAILED, "Port", text)
        return
    listener.close()
    if running:
        text = f"The running Daykeeper is not on port {port}; restart it, so that these settings hold."
        yield Finding(Level.NOTE, "Port", text)
    else:
        yield Finding(Level.OK, "Port", f"Port {port} is free.")


async def public_address(settings: Settings) -> AsyncIterator[Finding]:
    url = settings.public_url
    if is_loopback(url):
        text = f"{url} works only on this machine; for other devices, set DAYKEEPER_PUBLIC_URL"
    elif not url.lower().startswith("https:"):
        text = f"{url} has no TLS, so tokens and titles can be read on the way; put a proxy before it"
    else:
        yield Finding(Level.OK, "Address", f"Members are given {url}.")
        return
    yield Finding(Level.NOTE, "Address", f"{text} as docs/operating.md shows.")


def _is_running(settings: Settings) -> bool:
    # Trying the lock would make its file.
    return (settings.data_dir / "daykeeper.lock").exists() and is_running(settings.data_dir)


async def _answers_as_daykeeper(settings: Settings) -> bool:
    """Many programs have a /healthz; only ours has these metrics."""
    return b"# TYPE daykeeper_" in await _fetch(settings, "/metrics")


async def _why_not_ready(settings: Settings) -> str:
    try:
        return str(json.loads(await _fetch(settings, "/readyz"))["error"]).removesuffix(" Nothing was saved.")
    except (ValueError, KeyError, TypeError):
        return ""


async def _fetch(settings: Settings, path: str) -> bytes:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as http,
            http.get(settings.local_url + path, allow_redirects=False) as response,
        ):
            return await response.read()
    except (aiohttp.ClientError, OSError):
        return b""


# -- Checks of the token, the application's switches, the intents and each server's permissions.


async def discord_account(settings: Settings) -> AsyncIterator[Finding]:
    if settings.token is None:
        yield Finding(Level.FAILED, "Token", "DISCORD_TOKEN is not set; run `daykeeper setup`.")
        return
    probe = DiscordProbe(settings, settings.token.get_secret_value())
    try:
        application = await probe.application()
    except (DiscordRefused, DiscordUnreachable) as error:
        yield Finding(Level.FAILED, "Token", str(error))
        return
    yield Finding(Level.OK, "Token", f"It is that of {application.name}.")
    for finding in _switches(application, settings):
        yield finding
    try:
        yield await _intents(probe, settings)
    except (DiscordRefused, DiscordUnreachable) as error:
        yield Finding(Level.FAILED, "Intents", str(error))
    try:
        async for finding in _permissions(probe, application, settings):
            yield finding
    except (DiscordRefused, DiscordUnreachable) as error:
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


# -- Checks of what is on disk. They create and change nothing, so they are safe beside a running bot.


async def env_file(_: Settings) -> AsyncIterator[Finding]:
    path = Path.cwd() / ".env"
    if not path.is_file():
        yield Finding(Level.OK, "Settings", "Valid, from the environment; this folder has no .env.")
    elif os.name == "posix" and path.stat().st_mode & 0o044:
        yield Finding(Level.NOTE, "Settings", f"Other users can read {path}; run `chmod 600 .env`.")
    else:
        yield Finding(Level.OK, "Settings", f"Valid, from the environment and {path}.")


async def personas(settings: Settings) -> AsyncIterator[Finding]:
    try:
        found = load_personas(settings.data_dir / "personas.yaml")
    except Refusal as refusal:
        yield Finding(Level.FAILED, "Personas", f"{str(refusal).rstrip('.')}; correct or remove that file.")
    else:
        yield Finding(Level.OK, "Personas", f"{len(found.by_id)} to choose from.")


async def mood_figures(settings: Settings) -> AsyncIterator[Finding]:
    if (path := settings.folder.mood_figures).exists():
        try:
            load_mood_rules(path)
        except Refusal as refusal:
            yield Finding(Level.FAILED, "Mood", f"{str(refusal).rstrip('.')}; correct or remove that file.")
        else:
            yield Finding(Level.OK, "Mood", f"{path} is valid.")


async def volume(settings: Settings) -> AsyncIterator[Finding]:
    if where := container.peril(settings):
        text = (
            f"{settings.data_dir} is {where}, and is lost when this container is replaced; "
            "move it to a named volume as docs/operating.md shows."
        )
        yield Finding(Level.FAILED, "Volume", text)


async def data_folder(settings: Settings) -> AsyncIterator[Finding]:
    folder = settings.data_dir
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        text = f"{nearest} is not a folder that this user can write; set another DAYKEEPER_DATA_DIR."
        yield Finding(Level.FAILED, "Data folder", text)
    elif (free := shutil.disk_usage(nearest).free) < LITTLE_SPACE:
        text = f"Only {free // 2**20} MiB are free for {folder}; make room, or saving will fail."
        yield Finding(Level.FAILED, "Data folder", text)
    else:
        state = "can be written" if nearest == folder else "will be made at the first start"
        yield Finding(Level.OK, "Data folder", f"{folder} {state}.")


async def database(settings: Settings) -> AsyncIterator[Finding]:
    for level, text in engine_for(settings.folder).diagnose():
        yield Finding(Level[level], "Database", text)
