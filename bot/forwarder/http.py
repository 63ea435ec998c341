"""One HTTP exchange with ActivityWatch or the bot, and how it can fail."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import aiohttp

# A connection that was open when the laptop fell asleep may never answer.
_TIMEOUT = aiohttp.ClientTimeout(total=180, sock_connect=10, sock_read=60)


class Trouble(Exception):
    """May pass by itself, and loses nothing: the next round starts from the same place."""

    def __init__(self, text: str, retry_seconds: int | None = None) -> None:
        super().__init__(text)
        self.retry_seconds = retry_seconds


class TokenRefused(Exception):
    """Trying again cannot help. The text says what will."""


# -- One HTTP exchange with either side.


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    document: Any  # None where the body is not JSON


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=_TIMEOUT, connector=aiohttp.TCPConnector(force_close=True))


async def exchange(
    http: aiohttp.ClientSession, who: str, method: str, url: str, **options: Any
) -> HttpResponse:
    """Redirects are never followed: the token and the titles go to the address given or nowhere."""
    try:
        async with http.request(method, url, allow_redirects=False, **options) as response:
            body = await response.read()
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        raise Trouble(f"{who} cannot be reached: {_why(error)}.") from None
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        document = None
    return HttpResponse(response.status, response.headers, document)


def _why(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its TLS certificate is not trusted, has expired or is for another name"
    if isinstance(error, aiohttp.ClientSSLError):
        return "it does not speak TLS on that port"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name cannot be looked up"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno).lower()
    return "the connection broke"
