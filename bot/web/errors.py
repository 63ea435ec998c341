"""Every failure becomes `{"error": …}` with its status."""

import logging

from aiohttp import web

from bot.web.shedding import SHED, Shed
from domain.refusal import Conflict, NotAllowed, Refusal, TooFast, TooLarge, UnknownToken, Unreadable
from storage.errors import SaveFailed, SaveUncertain, StorageError

log = logging.getLogger(__name__)

_STATUSES = {Unreadable: 400, NotAllowed: 403, Conflict: 409, TooLarge: 413}


def explain(request: web.Request, error: Exception) -> web.Response:
    if isinstance(error, Shed):
        SHED.labels(error.reason).inc()
        return _error(error.status, str(error), {"Retry-After": str(error.retry_seconds)})
    if isinstance(error, TooFast):
        return _error(429, str(error), {"Retry-After": str(error.retry_seconds)})
    if isinstance(error, UnknownToken):
        return _error(401, str(error), {"WWW-Authenticate": "Bearer"})
    if isinstance(error, Refusal):
        return _error(_STATUSES.get(type(error), 422), str(error))
    if isinstance(error, web.HTTPMethodNotAllowed):
        allowed = ", ".join(sorted(error.allowed_methods))
        return _error(404, f"There is no {request.method} route here; this address takes {allowed}.")
    if isinstance(error, web.HTTPNotFound):
        return _error(404, "There is no such route.")
    if isinstance(error, SaveFailed):
        state = "It may or may not be saved" if isinstance(error, SaveUncertain) else "Nothing was saved"
        return _error(503, f"{state}: {error}. Send it again.", {"Retry-After": "10"})
    if isinstance(error, StorageError):  # its text is for the operator, and may name a host
        return _error(
            503, "The database is away, and nothing was saved. Send it again.", {"Retry-After": "10"}
        )
    log.error("A request failed", exc_info=error)
    return _error(503, "The bot failed on this request, and saved nothing of it.", {"Retry-After": "60"})


def _error(status: int, text: str, headers: dict[str, str] | None = None) -> web.Response:
    return web.json_response({"error": text}, status=status, headers=headers)
