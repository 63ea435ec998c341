"""The bot, as the forwarder sees it."""

import gzip
import json
import logging
from collections.abc import Sequence
from typing import Any

import aiohttp

from bot.forwarder.activitywatch import iso
from bot.forwarder.errors import TokenRefused, Trouble
from bot.forwarder.http import Answer, exchange
from bot.forwarder.outgoing import Item, as_export
from bot.forwarder.sensors import Reading
from domain.categories.model import Category, Rule
from domain.text import shortened

log = logging.getLogger(__name__)

MAX_ITEMS_PER_REQUEST = 2_000
MAX_RETRY_SECONDS = 900


class BotClockBehind(Trouble):
    def __init__(self, sent_until: int) -> None:
        super().__init__("This computer's clock is over 5 minutes ahead of the bot's; correct one of them.")
        self.sent_until = sent_until


class Receiver:
    def __init__(self, http: aiohttp.ClientSession, url: str, token: str) -> None:
        self._http = http
        self._url = url
        self._who = f"The bot at {url}"
        self._authorization = {"Authorization": f"Bearer {token}"}

    async def rules(self) -> tuple[Rule, ...]:
        answer = await self._exchange("GET", "/v1/rules", {})
        if answer.status != 200:
            raise self._trouble(answer)
        try:
            given = [(str(rule["pattern"]), rule["category"]) for rule in answer.document["rules"]]
        except (KeyError, TypeError):
            raise self._trouble(answer) from None
        # Passing over a newer bot's category can hide more, never less.
        return tuple(Rule(pattern, Category(name)) for pattern, name in given if name in list(Category))

    async def send(self, items: Sequence[Item]) -> int:
        """Returns how many the bot took. An item that it refuses is found by halving, and left out."""
        if not items:
            return 0
        if len(items) <= MAX_ITEMS_PER_REQUEST:
            body = gzip.compress(json.dumps(as_export(items), ensure_ascii=False).encode())
            headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
            answer = await self._exchange("POST", "/v1/activitywatch", headers, data=body)
            if _is_accepted(answer):
                return len(items)
            refused = answer.status == 422 and _error_in(answer)
            if refused and len(items) == 1:
                _leave_out(items[0], refused)
                return 0
            if not refused and not (answer.status == 413 and len(items) > 1):
                raise self._trouble(answer)
        half = len(items) // 2
        return await self.send(items[:half]) + await self.send(items[half:])

    async def report(self, reading: Reading) -> None:
        answer = await self._exchange("POST", "/v1/device", {}, json=reading)
        if not _is_accepted(answer):
            raise Trouble(
                f"{self._who} took no battery report ({answer.status}). {_error_in(answer)}".strip()
            )

    async def _exchange(self, method: str, path: str, headers: dict[str, str], **options: Any) -> Answer:
        return await exchange(
            self._http, self._who, method, self._url + path, headers=self._authorization | headers, **options
        )

    def _trouble(self, answer: Answer) -> Exception:
        status, error = answer.status, _error_in(answer)
        if status in (401, 403) and error:  # without the bot's words, it is a proxy's refusal
            advice = "Run `/source add` in Discord and give the new one with --token."
            return TokenRefused(f"{self._who} refused the token. {error if status == 403 else advice}")
        if 300 <= status < 400:
            return Trouble(f"{self._who} redirects, and the token follows no redirect; give the final --url.")
        if status == 429 or status >= 500:
            wait = answer.headers.get("Retry-After", "")
            seconds = min(max(int(wait[:9]), 1), MAX_RETRY_SECONDS) if wait.isdecimal() else None
            return Trouble(f"{self._who} takes nothing just now ({status}). {error}".strip(), seconds)
        return Trouble(f"What answers at {self._url} ({status}) does not answer as Daykeeper; check --url.")


def _is_accepted(answer: Answer) -> bool:
    """A hotel's login page answers 200 too."""
    return answer.status < 300 and isinstance(answer.document, dict) and "accepted" in answer.document


def _leave_out(item: Item, why: str) -> None:
    if "minutes ahead" in why:  # nothing is wrong with the event, and the bot will take it later
        raise BotClockBehind(item.span.start)
    log.warning("The bot refused the event of %s, so it is left out: %s", iso(item.span.start), why)


def _error_in(answer: Answer) -> str:
    error = answer.document.get("error") if isinstance(answer.document, dict) else None
    return "".join(filter(str.isprintable, shortened(error, 300))) if isinstance(error, str) else ""
