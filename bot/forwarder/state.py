"""What the forwarder remembers between runs. It holds the token, and never a title."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

import filelock
import platformdirs
from pydantic import BaseModel, Field, ValidationError

from bot.text.times import YEAR_2000
from domain.focus.categories import Rule
from domain.refusal import Refusal
from domain.time import DAY, instant
from storage.files import replacing

LOCAL_ACTIVITYWATCH = "http://127.0.0.1:5600"


FIRST_DAYS = 7
NOT_CONNECTED = (
    "The forwarder needs the bot's address and a token. In Discord, run `/source add` with the kind "
    "`activitywatch`, and paste the `daykeeper forward --url … --token …` line that it shows."
)


class AlreadyForwarding(Exception):
    """The text says what to do."""


class BucketCursor(BaseModel):
    """How far one bucket has been sent."""

    until: int
    # Of the bucket's newest events, once they have stopped changing. While it matches, nothing is new.
    fingerprint: str = ""


class ForwarderState(BaseModel):
    url: str = ""
    token: str = Field(default="", repr=False)
    aw_url: str = LOCAL_ACTIVITYWATCH
    aw_key: str = Field(default="", repr=False)
    since: int = 0  # nothing earlier is ever sent
    places: dict[str, BucketCursor] = Field(default_factory=dict)
    rules: tuple[Rule, ...] | None = Field(default=None, repr=False)  # None until the bot has told them


def default_folder() -> Path:
    return platformdirs.user_state_path("daykeeper", appauthor=False) / "forwarder"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.path = self.folder / "state.json"
        self._saved: ForwarderState | None = None

    def load(self) -> ForwarderState | None:
        """None where the file is absent or damaged. Starting over only sends some days twice."""
        try:
            self._saved = ForwarderState.model_validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return self._saved.model_copy(deep=True)

    def save(self, state: ForwarderState) -> None:
        if state != self._saved:
            with replacing(self.path.resolve()) as file:
                file.write(state.model_dump_json(indent=2).encode())
            self._saved = state.model_copy(deep=True)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / "forwarder.lock", timeout=0, mode=0o600)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise AlreadyForwarding(
                "The forwarder is already running; stop it first, with `daykeeper forward --uninstall` "
                "if it starts at login."
            ) from None
        try:
            yield
        finally:
            lock.release()


# -- The command's options, checked and laid over what was remembered.


@dataclass(frozen=True)
class Choices:
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    aw_url: str | None = None
    since: str | None = None
    days: int | None = None
    all_history: bool = False
    aw_key: str | None = field(default=None, repr=False)


def chosen_state(remembered: ForwarderState | None, choices: Choices, now: int) -> ForwarderState:
    old = remembered or ForwarderState()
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
    return ForwarderState(url=url, token=token, aw_url=aw_url, aw_key=aw_key, since=since, rules=rules)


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
