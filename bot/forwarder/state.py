"""What the forwarder remembers between runs. It holds the token, and never a title."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock
import platformdirs
from pydantic import BaseModel, Field, ValidationError

from domain.categories.model import Rule
from storage.files import replacing

LOCAL_ACTIVITYWATCH = "http://127.0.0.1:5600"


class AlreadyForwarding(Exception):
    """The text says what to do."""


class Place(BaseModel):
    """How far one bucket has been sent."""

    until: int
    # Of the bucket's newest events, once they have stopped changing. While it matches, nothing is new.
    fingerprint: str = ""


class State(BaseModel):
    url: str = ""
    token: str = Field(default="", repr=False)
    aw_url: str = LOCAL_ACTIVITYWATCH
    aw_key: str = Field(default="", repr=False)
    since: int = 0  # nothing earlier is ever sent
    places: dict[str, Place] = Field(default_factory=dict)
    rules: tuple[Rule, ...] | None = Field(default=None, repr=False)  # None until the bot has told them


def default_folder() -> Path:
    return platformdirs.user_state_path("daykeeper", appauthor=False) / "forwarder"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.path = self.folder / "state.json"
        self._saved: State | None = None

    def load(self) -> State | None:
        """None where the file is absent or damaged. Starting over only sends some days twice."""
        try:
            self._saved = State.model_validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return self._saved.model_copy(deep=True)

    def save(self, state: State) -> None:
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
