import math

from bot.web.shedding import SHED, Reason
from domain.refusal import TooFast
from domain.time import MINUTE, SECOND


class RateLimit:
    """Counts each token's requests in a minute that starts with the first of them."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._windows: dict[str, tuple[int, int]] = {}  # (began, count), oldest first

    def spend(self, key: str, real_now: int) -> None:
        if not self._per_minute:
            return
        while self._windows:
            oldest = next(iter(self._windows))
            if 0 <= real_now - self._windows[oldest][0] < MINUTE:  # below 0, the clock was set back
                break
            del self._windows[oldest]
        began, count = self._windows.get(key, (real_now, 0))
        if count >= self._per_minute:
            SHED.labels(Reason.RATE_LIMIT).inc()
            raise TooFast(
                f"Rate limit: {self._per_minute} requests a minute for each token.",
                retry_seconds=math.ceil((began + MINUTE - real_now) / SECOND),
            )
        self._windows[key] = began, count + 1
