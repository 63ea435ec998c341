"""A source is something that a member allowed to post for them."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

MAX_SOURCES = 20


class SourceKind(StrEnum):
    GENERIC = "generic"
    ACTIVITYWATCH = "activitywatch"
    WAKATIME = "wakatime"
    PHONE = "phone"
    GITHUB = "github"
    SIGNED = "signed"
    CHANNEL = "channel"

    @property
    def signs(self) -> bool:
        return self in (SourceKind.GITHUB, SourceKind.SIGNED)


class Failure(NamedTuple):
    at: int
    text: str


@dataclass(frozen=True)
class Source:
    """Its signing secret is not here, so that nothing that shows or exports a source can reveal it."""

    id: str
    member_id: int
    name: str
    kind: SourceKind
    created_at: int
    heard_at: int | None = None
    failure: Failure | None = None
    login: str = ""  # on GitHub
    # For posts in a channel, once a webhook has been paired.
    webhook_id: int | None = None
    channel_id: int | None = None
    read_until: int = 0


def token_hash(token: str) -> str:
    """Tokens are long and random, so a fast unsalted hash is enough and can be looked up."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def no_token(source_id: str) -> str:
    """Stands for the hash where a source has no token: it is unique, and no token hashes to it."""
    return f"none:{source_id}"
