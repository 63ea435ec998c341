"""The only source of time."""

import time


class Clock:
    def __init__(self, offset: int = 0) -> None:
        self.offset = offset  # only the playground and the tests set one

    def now(self) -> int:
        """The product's time: days, scores, quiet hours and due work."""
        return self.real() + self.offset

    def real(self) -> int:
        """For what other systems measure: Discord's deadlines, retries and rate limits."""
        return time.time_ns() // 1_000_000

    def move_forward_to(self, at: int) -> None:
        self.offset += max(0, at - self.now())
