"""What the forwarder saves between runs, and how options change it. It holds the token, and never a title."""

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
INITIAL_DAYS = 7


class AlreadyForwarding(Exception):
    """Another forwarder holds the lock."""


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
    places: dict[str, BucketCursor] = Field(default_factory=dict)  # by bucket name
    rules: tuple[Rule, ...] | None = Field(default=None, repr=False)  # None until first fetched from the bot


@dataclass(frozen=True)
class ForwardOptions:
    """The command's options. One that is None leaves the saved value as it is."""

    url: str | None = None
    token: str | None = field(default=None, repr=False)
    aw_url: str | None = None
    since: str | None = None
    days: int | None = None
    all_history: bool = False
    aw_key: str | None = field(default=None, repr=False)


def default_folder() -> Path:
    return platformdirs.user_state_path("daykeeper", appauthor=False) / "forwarder"


class ForwarderStateFile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.path = self.folder / "state.json"
        self._saved: ForwarderState | None = None

    def load(self) -> ForwarderState | None:
        """Returns None if the file is absent or damaged. Starting over only sends some days twice."""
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


def apply_options(saved: ForwarderState | None, options: ForwardOptions, now: int) -> ForwarderState:
    """Checks the options and returns the state to run with. A new start or connection resets the cursors."""
    old = saved or ForwarderState()
    url = old.url if options.url is None else _parse_address(options.url, "--url", r"/v1(/activitywatch)?")
    if url != old.url and options.token is None:
        raise Refusal("A new --url needs its --token: a remembered token goes to no other address.")
    token = old.token if options.token is None else _parse_token(options.token)
    aw_url = old.aw_url if options.aw_url is None else activitywatch_address(options.aw_url)
    aw_key = old.aw_key if aw_url == old.aw_url else ""
    if options.aw_key is not None:
        aw_key = options.aw_key.strip()
    if not re.fullmatch(r"[ -~]*", aw_key):
        raise Refusal("--aw-key must be the api_key in ActivityWatch's config.toml, in plain ASCII.")
    same_member = (url, token) == (old.url, old.token)
    since = _requested_start(options, now)
    if since is None:
        if saved and same_member and aw_url == old.aw_url:
            return saved.model_copy(update={"aw_key": aw_key})
        since = now - INITIAL_DAYS * DAY
        if saved and url == old.url:  # a token replaced after weeks of refusals leaves no hole
            since = min(since, max((cursor.until for cursor in old.places.values()), default=old.since))
    rules = old.rules if same_member else None
    return ForwarderState(url=url, token=token, aw_url=aw_url, aw_key=aw_key, since=since, rules=rules)


def activitywatch_address(typed: str) -> str:
    return _parse_address(typed, "--aw-url", r"/api(/0)?")


def _parse_address(typed: str, option: str, route: str) -> str:
    """Checks a URL, and strips the `route` that people paste along with it."""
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


def _parse_token(typed: str) -> str:
    token = typed.strip().removeprefix("Bearer ")
    # The prefix keeps the bot's Discord token, pasted by mistake, from being sent anywhere.
    if not re.fullmatch(r"dk_[!-~]+", token):
        raise Refusal("The token must be one that `/source add` showed; it starts with dk_.")
    return token


def _requested_start(options: ForwardOptions, now: int) -> int | None:
    if (options.since is not None) + (options.days is not None) + options.all_history > 1:
        raise Refusal("Give only one of --since, --days and --all.")
    if options.all_history:
        return YEAR_2000
    if options.days is not None:
        return max(now - options.days * DAY, YEAR_2000)
    if options.since is None:
        return None
    try:
        since = instant(datetime.fromisoformat(options.since.strip()).astimezone())
    except (ValueError, OverflowError, OSError):
        raise Refusal("--since must be a date or a time, such as 2026-03-04 or 2026-03-04T09:15.") from None
    if since > now:
        raise Refusal("--since must not be in the future.")
    return max(since, YEAR_2000)
