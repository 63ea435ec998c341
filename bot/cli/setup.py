"""`daykeeper setup`, the only command that asks questions."""

import asyncio
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bot.cli import forward
from bot.cli.exits import Failure
from bot.config import BadSetting, Settings, load_settings
from bot.discord_io.gateway import DiscordRefused
from bot.forwarder.choices import Choices, activitywatch_address
from bot.forwarder.state import Store, default_folder
from bot.setup import env_file
from bot.setup.autostart import managers
from bot.setup.autostart.service import AutostartFailed, bot_service
from bot.setup.discord_probe import Application, DiscordProbe, Unreachable
from bot.setup.invite import id_in_token, invite_link
from bot.setup.questions import agrees, ask_secret
from domain.refusal import Refusal

T = TypeVar("T")

TRIES = 3
_WHERE_FROM = """Daykeeper needs a Discord application of your own:
  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, press Reset Token and copy the token. Leave the privileged intents off.
"""
_NOT_A_TOKEN = "That is not a bot token, which has three parts joined by dots; copy it from the Bot page."
_REFUSED = "Discord refused that token; press Reset Token on the Bot page and copy the new one."
_AROUND_A_PASTED_TOKEN = re.compile(r"""^(DISCORD_TOKEN\s*=\s*)?["']?(Bot\s+)?|["']$""")


def guide(aw_url: str | None) -> None:
    aw_url = aw_url and activitywatch_address(aw_url)
    path = Path(".env").absolute()
    settings = load_settings({**os.environ, "DISCORD_TOKEN": ""}, path)  # a broken token is about to go
    print(_WHERE_FROM)
    token, application = _ask_for_token(settings, _present_token(path))
    env_file.set_value(path, "DISCORD_TOKEN", token)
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
        raise Failure("The token is saved, but a later step failed, as said above.")


def undo_autostart() -> None:
    try:
        print(managers.uninstall(bot_service(Path.cwd(), load_settings().data_dir)))
    except AutostartFailed as error:
        raise Failure(str(error)) from None


def _survived(offer: Callable[[Settings, T], None], settings: Settings, argument: T) -> bool:
    """One optional step that fails does not take the next with it."""
    try:
        offer(settings, argument)
    except (AutostartFailed, Failure, Refusal) as error:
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
        except Unreachable as error:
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
        raise Failure(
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
