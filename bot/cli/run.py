"""The commands that keep running."""

import asyncio
import contextlib
import logging
import os
import sys

from bot.cli.terminal import CommandFailed, until_interrupted
from bot.core.config import load_settings
from bot.text import embedding_model
from domain.refusal import Refusal
from storage.errors import StorageError

log = logging.getLogger(__name__)

NO_TOKEN = """DISCORD_TOKEN is not set. To get one:
  1. Create an application at https://discord.com/developers/applications
  2. On its Bot page, press Reset Token and copy the token.
  3. Run `daykeeper setup` and paste it, or put DISCORD_TOKEN=... in a file named .env in this folder.
To try Daykeeper without Discord, run `daykeeper playground`."""


def run_bot() -> None:
    settings = load_settings()
    if settings.token is None:
        raise Refusal(NO_TOKEN)

    from bot import program
    from bot.core.logs import log_what_python_would_print, start_logging
    from bot.discord_io.gateway import DiscordRefused
    from bot.web.server import CannotListen

    start_logging(settings.log_level, settings.log_format)
    log_what_python_would_print()
    embedding_model.use_cache(settings.model_cache)
    os.environ.setdefault("PYTHONWARNINGS", "ignore")  # for the workers, which would print members' letters
    try:
        asyncio.run(program.run(settings, settings.token.get_secret_value()))
    except (CannotListen, DiscordRefused, Refusal, StorageError) as error:
        refused = isinstance(error, Refusal)
        if settings.log_format == "json":  # whatever reads the log must also get the last words
            log.critical("%s", error)
            sys.exit(2 if refused else 1)
        raise (error if refused else CommandFailed(str(error))) from None


def run_playground(port: int, browser: bool) -> None:
    from bot.cli.setup import fetch_for_a_trial
    from playground.app import serve

    settings = load_settings()
    embedding_model.use_cache(settings.model_cache)

    async def fetch_and_serve() -> None:
        fetching = asyncio.create_task(fetch_for_a_trial())
        try:
            # A folder of its own, so that nothing made up ever mixes with real data.
            await serve(settings.data_dir / "playground", port, browser and sys.stdout.isatty())
        finally:
            fetching.cancel()

    with until_interrupted():
        asyncio.run(fetch_and_serve())


def run_demo() -> None:
    from bot.cli.setup import fetch_for_a_trial
    from playground.demo import DemoFailed, demo

    with contextlib.suppress(Refusal):  # the demo needs no other setting
        embedding_model.use_cache(load_settings().model_cache)
    asyncio.run(fetch_for_a_trial())
    try:
        asyncio.run(demo())
    except DemoFailed as error:
        raise CommandFailed(str(error)) from None
