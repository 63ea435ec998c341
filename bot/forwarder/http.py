"""HTTP requests to ActivityWatch and to the bot, and the ways in which they fail."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import aiohttp

# A connection that was open when the laptop fell asleep may never answer.
_TIMEOUT = aiohttp.ClientTimeout(total=180, sock_connect=10, sock_read=60)


class RetryLater(Exception):
    """A failure that may pass by itself. Nothing is lost: the next round starts from the same cursor."""

    def __init__(self, text: str, retry_seconds: int | None = None) -> None:
        super().__init__(text)
        self.retry_seconds = retry_seconds


class TokenRefused(Exception):
    """The bot refused the token, so retrying cannot help. The text says what to do."""


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    document: Any  # None where the body is not JSON


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=_TIMEOUT, connector=aiohttp.TCPConnector(force_close=True))


async def send_request(
    http: aiohttp.ClientSession, who: str, method: str, url: str, **options: Any
) -> HttpResponse:
    """Makes one request. `who` names the server in errors.

    Redirects are never followed: the token and the titles go to the address given or nowhere.
    """
    try:
        async with http.request(method, url, allow_redirects=False, **options) as response:
            body = await response.read()
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        raise RetryLater(f"{who} cannot be reached: {_failure_reason(error)}.") from None
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        document = None
    return HttpResponse(response.status, response.headers, document)


def _failure_reason(error: Exception) -> str:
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
