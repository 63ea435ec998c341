"""The processes that share a database, and how they divide its work. On SQLite there is only ever one."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

# A Discord id ends in a counter that is mostly 0, so ids are spread by a prime first.
_PRIME = 1_009


class Share(NamedTuple):
    """A part of the owners. It only saves work: whoever does a job first has done it."""

    number: int = 0
    of: int = 1

    @staticmethod
    def number_of(owner: int, of: int) -> int:
        return owner % _PRIME % of

    def includes(self, owner: int) -> bool:
        return self.number_of(owner, self.of) == self.number

    def condition(self, column: str) -> str:
        return f"COALESCE({column}, 0) % {_PRIME} % {self.of} = {self.number}" if self.of > 1 else "1 = 1"


class Shards(NamedTuple):
    """The servers whose events reach this process. No ids means all."""

    ids: tuple[int, ...] = ()
    of: int = 1

    def includes(self, server_id: int) -> bool:
        return not self.ids or (server_id >> 22) % self.of in self.ids

    def condition(self, column: str) -> str:
        return f"({column} >> 22) % {self.of} IN ({', '.join(map(str, self.ids))})" if self.ids else "1 = 1"


EVERYONE, EVERY_SHARD = Share(), Shards()


@dataclass
class Peers:
    me: int = field(default_factory=lambda: 1 + secrets.randbelow(2**31 - 1))
    living: list[int] = field(default_factory=list)  # as last seen, in order

    @property
    def share(self) -> Share:
        return Share(self.living.index(self.me), len(self.living)) if self.me in self.living else EVERYONE

    @property
    def leading(self) -> bool:
        """For what one process does for all."""
        return self.share.number == 0
