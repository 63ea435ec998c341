"""`daykeeper setup`, `doctor` and `download`."""

import asyncio
import io
import os
import re
import sys
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TypeVar

from dotenv.parser import parse_stream

from bot.cli import forward
from bot.cli.terminal import CommandFailed, agrees, ask_secret
from bot.core.config import BadSetting, Settings, env_text, load_settings
from bot.discord_io.gateway import DiscordRefused
from bot.forwarder.state import Choices, Store, activitywatch_address, default_folder
from bot.memory.embedding_worker import download, missing
from bot.setup import checks
from bot.setup.autostart import managers
from bot.setup.autostart.managers import AutostartFailed, bot_service
from bot.setup.checks import Finding, Level
from bot.setup.discord_probe import Application, DiscordProbe, DiscordUnreachable, id_in_token, invite_link
from bot.text import embedding_model
from bot.text.embedding_model import NoModel
from domain.refusal import Refusal
from storage.files import replacing

T = TypeVar("T")

TRIES = 3
_WHERE_FROM = """Daykeeper needs a Discord application of your own:
  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, press Reset Token and copy the token. Leave the privileged intents off.
"""
_NOT_A_TOKEN = "That is not a bot token, which has three parts joined by dots; copy it from the Bot page."
_REFUSED = "Discord refused that token; press Reset Token on the Bot page and copy the new one."
_AROUND_A_PASTED_TOKEN = re.compile(r"""^(DISCORD_TOKEN\s*=\s*)?["']?(Bot\s+)?|["']$""")


# -- `daykeeper setup`, the only command that asks questions.


def guide(aw_url: str | None) -> None:
    aw_url = aw_url and activitywatch_address(aw_url)
    path = Path(".env").absolute()
    settings = load_settings({**os.environ, "DISCORD_TOKEN": ""}, path)  # a broken token is about to go
    print(_WHERE_FROM)
    token, application = _ask_for_token(settings, _present_token(path))
    set_value(path, "DISCORD_TOKEN", token)
    print(f"Saved the token in {path}.")
    if os.environ.get("DISCORD_TOKEN", token) != token:
        print("DISCORD_TOKEN is also set in your environment, and that one wins; unset it.")
    if application_id := application.id if application else id_in_token(token):
        print(f"\nOpen this link to add the bot to your server:\n  {invite_link(application_id)}\n")
    else:
        print("\n`daykeeper doctor` prints the invite link once Discord can be reached.\n")
    done = [_survived(_offer_autostart, settings, path), _survived(_offer_forwarder, settings, aw_url)]
    print("\nWith the bot running, type /start in Discord. If anything is amiss, run `daykeeper doctor`.")
    if not all(done):
        raise CommandFailed("The token is saved, but a later step failed, as said above.")


def undo_autostart() -> None:
    try:
        print(managers.uninstall(bot_service(Path.cwd(), load_settings().data_dir)))
    except AutostartFailed as error:
        raise CommandFailed(str(error)) from None


def _survived(offer: Callable[[Settings, T], None], settings: Settings, argument: T) -> bool:
    """One optional step that fails does not take the next with it."""
    try:
        offer(settings, argument)
    except (AutostartFailed, CommandFailed, Refusal) as error:
        print(error, file=sys.stderr)
        return False
    return True


def _present_token(path: Path) -> str:
    try:
        token = load_settings(os.environ, path).token
    except BadSetting:
        return ""
    return token.get_secret_value() if token else ""


def _ask_for_token(settings: Settings, present: str) -> tuple[str, Application | None]:
    for _ in range(TRIES):
        typed = ask_secret(
            "Paste the token" + (", or press Enter to keep the present one" if present else "")
        )
        token, present = _AROUND_A_PASTED_TOKEN.sub("", typed) or present, present if typed else ""
        if not token:
            break
        # The client secret and the public key, which the portal also shows, have no dots.
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", token, re.ASCII):
            print(_NOT_A_TOKEN, file=sys.stderr)
            continue
        try:
            application = asyncio.run(DiscordProbe(settings, token).application())
        except DiscordRefused:
            print(_REFUSED, file=sys.stderr)
        except DiscordUnreachable as error:
            print(f"{error} The token is not verified.", file=sys.stderr)
            return token, None
        else:
            print(f"The token is that of {application.name}.")
            return token, application
    raise Refusal("No working token was given, and nothing was changed. Run `daykeeper setup` again.")


def _offer_autostart(settings: Settings, path: Path) -> None:
    if not agrees("Start the bot now and at every login?"):
        print("Start it with `daykeeper run`, in this folder.\n")
        return
    # A service does not see this shell's variables, and would run on other data or another port.
    alone = load_settings({}, path)
    unseen = [
        str(field.alias)
        for name, field in Settings.model_fields.items()
        if name != "token" and getattr(alone, name) != getattr(settings, name)
    ]
    if unseen:
        raise CommandFailed(
            f"A bot started at login would not see {', '.join(unseen)}, which your environment sets; "
            f"put that in {path} and run `daykeeper setup` again."
        )
    print(managers.install(bot_service(path.parent, settings.data_dir)) + "\n")


def _offer_forwarder(settings: Settings, aw_url: str | None) -> None:
    if not agrees("Connect ActivityWatch (https://activitywatch.net) on this computer?"):
        return
    print("With the bot running and invited, type /start in Discord, then /source add with `activitywatch`.")
    token = ask_secret("Paste the dk_ token that it shows, or press Enter to do this later")
    if not token:
        print("Later, run the `daykeeper forward` line that /source add shows, with --install added.")
        return
    # People paste the whole line as readily as the token.
    choices = Choices(settings.local_url, token.split()[-1], aw_url)
    if agrees("Keep forwarding, now and at every login?"):
        forward.install(choices, Store(default_folder()))
    else:
        forward.forward(choices, Store(default_folder()), once=True)
        print("`daykeeper forward` keeps sending while it runs.")


def set_value(path: Path, name: str, value: str) -> None:
    """Every other line stays as it is. The value must be one that needs no quotes.

    dotenv's `set_key` fails on UTF-16, drops `export` and blank lines, and does not sync the file.
    """
    text = env_text(path) if path.exists() else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    parts, line = [], f"{name}={value}{newline}"
    for binding in parse_stream(io.StringIO(text, newline="")):
        original = binding.original.string
        if binding.key != name:
            parts.append(original)
            continue
        blank_lines = original[: len(original) - len(original.lstrip("\r\n"))]
        exported = "export " if line and original.lstrip().startswith("export ") else ""
        parts.append(blank_lines + exported + line)
        line = ""  # a second line of that name would win over the first
    kept = "".join(parts)
    separator = newline if line and kept and not kept.endswith("\n") else ""
    with replacing(path.resolve()) as file:  # a link stays a link
        file.write((kept + separator + line).encode(errors="replace"))


# -- `daykeeper doctor`: runs every check, and fails if one did.


CHECKS: tuple[Callable[[Settings], AsyncIterator[Finding]], ...] = (
    checks.env_file,
    checks.personas,
    checks.mood_figures,
    checks.data_folder,
    checks.volume,
    checks.database,
    checks.instance_and_port,
    checks.public_address,
    checks.discord_account,
    checks.embedding_models,
    checks.language_model,
)


def examine() -> None:
    if failed := asyncio.run(_show_findings()):
        raise CommandFailed(f"To be mended: {', '.join(dict.fromkeys(failed))}.")
    print("Nothing needs mending.")


async def _show_findings() -> list[str]:
    failed = []
    async for finding in _findings():
        text = "".join(filter(str.isprintable, finding.text))  # strangers choose a server's name
        print(f"{finding.level:<7}{finding.subject:<13}{text}", flush=True)
        if finding.level is Level.FAILED:
            failed.append(finding.subject)
    return failed


async def _findings() -> AsyncIterator[Finding]:
    try:
        settings = load_settings()
    except Refusal as refusal:  # every other check would be of settings that were not meant
        for line in str(refusal).splitlines():
            yield Finding(Level.FAILED, "Settings", line)
        return
    for check in CHECKS:
        try:
            async for finding in check(settings):
                yield finding
        except OSError as error:
            text = f"Cannot look at {error.filename}: {error.strerror}; check its owner and permissions."
            yield Finding(Level.FAILED, "Files", text)


# -- `daykeeper download`, and the same for the playground and the demo.


def download_models() -> None:
    settings = load_settings()
    embedding_model.use_cache(settings.model_cache)
    for name in embedding_model.chosen_models(settings.embedding_model) or [embedding_model.DEFAULT_MODEL]:
        try:
            asyncio.run(_fetch(name))
        except NoModel as error:
            raise CommandFailed(
                f"The embedding model {name} cannot be had ({error}). {_advice(name)}"
            ) from None
        place = (
            name
            if embedding_model.is_folder(name)
            else embedding_model.find(name) or embedding_model.cache_folder()
        )
        print(f"The embedding model {name} is ready, in {place}", flush=True)


async def fetch_for_a_trial() -> None:
    """The bot of the playground and the demo has no terminal, so the progress is shown here."""
    try:
        if not embedding_model.find(embedding_model.DEFAULT_MODEL):
            await _fetch(embedding_model.DEFAULT_MODEL)
    except NoModel as error:
        print(missing(embedding_model.DEFAULT_MODEL, error), file=sys.stderr)


async def _fetch(name: str) -> None:
    if not embedding_model.is_folder(name) and not embedding_model.find(name):
        print(f"Fetching the embedding model {name}", file=sys.stderr, flush=True)
    await download(name)


def _advice(name: str) -> str:
    if embedding_model.is_folder(name):
        return "Check DAYKEEPER_EMBEDDING_MODEL."
    spelling = "" if name == embedding_model.DEFAULT_MODEL else "DAYKEEPER_EMBEDDING_MODEL is right, that "
    return (
        f"Check that {spelling}Hugging Face can be reached, and that {embedding_model.cache_folder()} "
        "can be written."
    )
