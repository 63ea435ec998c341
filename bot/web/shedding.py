"""Why a request is turned away for now. Nothing of it is saved, and its sender is told when to try again."""

from enum import StrEnum

from prometheus_client import Counter

SHED = Counter("daykeeper_shed", "Requests and connections that were turned away under load", ["reason"])


class Reason(StrEnum):
    RATE_LIMIT = "rate_limit"
    OWN_REQUESTS = "member_requests"
    OWN_BYTES = "member_bytes"
    REQUESTS = "requests"
    BYTES = "bytes"
    SLOW_BODY = "slow_body"
    CONNECTIONS = "connections"


# 429 where the sender's own member is the cause, and 503 where it is everybody together.
_ANSWERS = {
    Reason.OWN_REQUESTS: (429, 1, "Too many of your requests are under way at once."),
    Reason.OWN_BYTES: (429, 10, "Your other uploads are still under way."),
    Reason.REQUESTS: (503, 2, "The bot has too many requests under way."),
    Reason.BYTES: (503, 10, "The bot has too many uploads under way."),
    Reason.SLOW_BODY: (503, 10, "The body came too slowly."),
    Reason.CONNECTIONS: (503, 2, "The bot has too many connections."),
}


class Shed(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason
        self.status, self.retry_seconds, cause = _ANSWERS[reason]
        super().__init__(f"{cause} Nothing was saved; send it again shortly.")
