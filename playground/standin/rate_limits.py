"""Discord's rate limits: 50 requests a second overall, and 5 writes in 5 seconds to one channel."""

import time
from dataclasses import dataclass

from playground.standin.errors import ApiError, Json

GLOBAL = (50, 1.0)
CHANNEL_WRITES = 5
# Without headers that promise room, discord.py sends one request at a time on each route.
_AMPLE = (100_000, 1.0)


class RateLimited(ApiError):
    def __init__(self, retry_after: float, scope: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(0, status=429)
        self.retry_after = round(retry_after + 0.001, 3)
        self.scope = scope
        self.headers = (headers or {}) | {
            "Retry-After": str(int(retry_after) + 1),
            "X-RateLimit-Scope": scope,
        }
        if scope == "global":
            self.headers["X-RateLimit-Global"] = "true"

    def body(self) -> Json:
        limit = {"retry_after": self.retry_after, "global": self.scope == "global"}
        return {"code": 0, "message": "You are being rate limited.", **limit}


@dataclass
class _Window:
    ends: float
    used: int = 0


class RateLimits:
    def __init__(self, write_window: float) -> None:
        self._write_window = write_window
        self._windows: dict[str, _Window] = {}

    def admit(self, bucket: str, channel_id: str | None, *, enforced: bool) -> dict[str, str]:
        """Counts a request and returns its headers. `channel_id` is given for writes to a channel."""
        if enforced:
            left, wait = self._count("global", *GLOBAL)
            if left < 0:
                raise RateLimited(wait, "global")
        limit, seconds = (CHANNEL_WRITES, self._write_window) if enforced and channel_id else _AMPLE
        left, wait = (limit, seconds)
        if enforced and channel_id:
            left, wait = self._count(f"{bucket}:{channel_id}", limit, seconds)
        headers = {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(left, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": f"{wait + 0.001:.3f}",
        }
        if left < 0:
            raise RateLimited(wait, "user", headers)
        return headers

    def _count(self, key: str, limit: int, seconds: float) -> tuple[int, float]:
        now = time.monotonic()
        window = self._windows.get(key)
        if not window or window.ends <= now:
            window = self._windows[key] = _Window(now + seconds)
        window.used += 1
        return limit - window.used, window.ends - now
