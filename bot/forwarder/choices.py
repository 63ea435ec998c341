"""The command's options, checked and laid over what was remembered."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlsplit

from bot.formats.spans import YEAR_2000
from bot.forwarder.state import State
from domain.refusal import Refusal
from domain.time import DAY, instant

FIRST_DAYS = 7
NOT_CONNECTED = (
    "The forwarder needs the bot's address and a token. In Discord, run `/source add` with the kind "
    "`activitywatch`, and paste the `daykeeper forward --url … --token …` line that it shows."
)


@dataclass(frozen=True)
class Choices:
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    aw_url: str | None = None
    since: str | None = None
    days: int | None = None
    all_history: bool = False
    aw_key: str | None = field(default=None, repr=False)


def chosen_state(remembered: State | None, choices: Choices, now: int) -> State:
    old = remembered or State()
    url = old.url if choices.url is None else _address(choices.url, "--url", r"/v1(/activitywatch)?")
    if url != old.url and choices.token is None:
        raise Refusal("A new --url needs its --token: a remembered token goes to no other address.")
    token = old.token if choices.token is None else _token(choices.token)
    aw_url = old.aw_url if choices.aw_url is None else activitywatch_address(choices.aw_url)
    aw_key = _aw_key(choices.aw_key, old.aw_key if aw_url == old.aw_url else "")
    same_member = (url, token) == (old.url, old.token)
    since = _asked_start(choices, now)
    if since is None:
        if remembered and same_member and aw_url == old.aw_url:
            return remembered.model_copy(update={"aw_key": aw_key})
        since = now - FIRST_DAYS * DAY
        if remembered and url == old.url:  # a token replaced after weeks of refusals leaves no hole
            since = min(since, max((place.until for place in old.places.values()), default=old.since))
    rules = old.rules if same_member else None
    return State(url=url, token=token, aw_url=aw_url, aw_key=aw_key, since=since, rules=rules)


def activitywatch_address(typed: str) -> str:
    return _address(typed, "--aw-url", r"/api(/0)?")


def _address(typed: str, option: str, route: str) -> str:
    """`route` is what people paste along with the address."""
    url = re.sub(f"{route}$", "", typed.strip().rstrip("/"))
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s@?#]", url):
        # The value is left out: the token may have been pasted here.
        raise Refusal(f"{option} must start with http:// or https://, and hold no login, query or space.")
    return url


def _token(typed: str) -> str:
    token = typed.strip().removeprefix("Bearer ")
    # The prefix keeps the bot's Discord token, pasted by mistake, from being sent anywhere.
    if not re.fullmatch(r"dk_[!-~]+", token):
        raise Refusal("The token must be one that `/source add` showed; it starts with dk_.")
    return token


def _aw_key(typed: str | None, remembered: str) -> str:
    key = remembered if typed is None else typed.strip()
    if not re.fullmatch(r"[ -~]*", key):
        raise Refusal("--aw-key must be the api_key in ActivityWatch's config.toml, in plain ASCII.")
    return key


def _asked_start(choices: Choices, now: int) -> int | None:
    if (choices.since is not None) + (choices.days is not None) + choices.all_history > 1:
        raise Refusal("Give only one of --since, --days and --all.")
    if choices.all_history:
        return YEAR_2000
    if choices.days is not None:
        return max(now - choices.days * DAY, YEAR_2000)
    if choices.since is None:
        return None
    try:
        since = instant(datetime.fromisoformat(choices.since.strip()).astimezone())
    except (ValueError, OverflowError, OSError):
        raise Refusal("--since must be a date or a time, such as 2026-03-04 or 2026-03-04T09:15.") from None
    if since > now:
        raise Refusal("--since must not be in the future.")
    return max(since, YEAR_2000)
