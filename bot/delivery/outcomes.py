"""What a failed request means for the letter."""

from enum import StrEnum

import aiohttp
import discord

from domain.time import HOUR, MINUTE, SECOND

UNKNOWN_MESSAGE = 10008
UNKNOWN_MEMBER = (10007, 10013)
ARCHIVED_THREAD = 50083
MAY_NOT_QUOTE = (160002, 160009)
_GONE = {10003, 10004, 10013, 50007, 50033, 50278}
_LOCKED_OUT = {40333, 50001, 50009, 50013, 160005, 400001}
# Opening DMs too fast, and what Discord has switched off for a while. These are no 429.
_FOR_NOW = {40003, 40004, 40006}
NETWORK_ERRORS = (aiohttp.ClientError, OSError, TimeoutError)


class Outcome(StrEnum):
    """What an attempt means for a waiting message."""

    DELIVERED = "delivered"
    STALE = "stale"
    RETRY = "retry"  # it may or may not have arrived
    PARKED = "parked"  # somebody has to mend a permission
    UNREACHABLE = "unreachable"  # nothing will arrive there
    REFUSED = "refused"  # this message will never be accepted


def banned_for(error: Exception) -> int:
    """How long Discord's edge refuses this address, or 0. A mere rate limit has come through a proxy."""
    if not isinstance(error, discord.HTTPException) or error.status != 429 or "Via" in error.response.headers:
        return 0
    seconds = error.response.headers.get("Retry-After", "")
    return min(int(seconds) * SECOND, HOUR) if seconds.isdecimal() else MINUTE


def outcome_of(error: Exception) -> Outcome:
    if isinstance(error, NETWORK_ERRORS):
        return Outcome.RETRY
    if not isinstance(error, discord.HTTPException):
        return Outcome.REFUSED
    if error.status == 429 or error.status >= 500 or error.code in _FOR_NOW:
        return Outcome.RETRY
    if error.code in _GONE:
        return Outcome.UNREACHABLE
    # A 401 without a code is the bot's own token, which the operator will replace.
    if error.code in _LOCKED_OUT or (error.status in (401, 403) and not error.code):
        return Outcome.PARKED
    return Outcome.REFUSED
