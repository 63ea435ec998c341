"""Snowflakes: 64-bit ids that begin with their time of creation."""

import hashlib
import time
from datetime import UTC, datetime

_EPOCH_MS = 1_420_070_400_000
_TIME_SHIFT = 22


class Snowflakes:
    def __init__(self) -> None:
        self.last = 0
        self._named: set[int] = set()

    def next(self) -> int:
        self.last = max(self.last + 1, (int(time.time() * 1000) - _EPOCH_MS) << _TIME_SHIFT)
        return self.last

    def named(self, *names: object, shard: tuple[int, int] = (0, 1)) -> int:
        """An id that is the same in every run, so that a bot's database still fits after a restart."""
        digest = hashlib.sha256(repr(names).encode()).digest()
        snowflake = (1 << 59) + int.from_bytes(digest[:7])
        index, count = shard
        snowflake += (index - shard_of(snowflake, count)) << _TIME_SHIFT
        while snowflake in self._named:
            snowflake += count << _TIME_SHIFT
        self._named.add(snowflake)
        return snowflake


def created_at(snowflake: int) -> str:
    return datetime.fromtimestamp(((snowflake >> _TIME_SHIFT) + _EPOCH_MS) / 1000, UTC).isoformat()


def shard_of(server_id: int | None, shard_count: int) -> int:
    return (server_id >> _TIME_SHIFT) % shard_count if server_id else 0
