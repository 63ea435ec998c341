"""What may leave the machine, and how it is posted to the bot."""

import gzip
import json
import logging
import socket
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import aiohttp
import psutil
import tzlocal

from bot.focus.span_formats import KINDS, Bucket
from bot.forwarder.activitywatch import iso
from bot.forwarder.http import HttpResponse, TokenRefused, Trouble, exchange
from domain.focus.categories import Category, Rule
from domain.focus.privacy import blank_behind_private_tabs, redact
from domain.focus.rules import Judge
from domain.focus.spans import Content, Span, SpanKind, join, outside
from domain.text import shortened
from domain.time import MINUTE, QUARTER, SECOND

# A browser extension may take a minute to report that its tab is still open.
TAB_REPORTS_LAG = 2 * MINUTE
_TYPES = {kind: name for name, kind in KINDS.items()}


Reading = dict[str, Any]  # the body of POST /v1/device
Sensors = Callable[[], Reading | None]

# Linux's names for the chips, the most telling first.
_CPU_CHIPS = ("coretemp", "k10temp", "zenpower", "cpu_thermal", "cpu-thermal", "soc_thermal", "acpitz")
_GPU_CHIPS = ("amdgpu", "radeon", "nouveau", "i915", "xe", "gpu_thermal")
_HOTTEST = 130  # an unconnected sensor reports 0, 255 or the like
_NEARLY_EMPTY = 20
_SLACK = MINUTE // 2  # rounds are not exactly a minute apart


log = logging.getLogger(__name__)

MAX_ITEMS_PER_REQUEST = 2_000
MAX_RETRY_SECONDS = 900


# -- What may leave the machine, and the form in which it does.


class Item(NamedTuple):
    span: Span
    bucket: Bucket


def safe_to_send(
    read: Mapping[Bucket, Sequence[Span]], tabs: Sequence[Span], judge: Judge, now: int
) -> list[Item]:
    """Oldest first. `tabs` are all those around these spans, because a tab can make a window private."""
    safe_tabs = redact(tabs, judge)
    private_tabs = [tab for tab in safe_tabs if tab.content.private]
    still_open = [tab for tab in _last_of_each_browser(safe_tabs) if tab.end > now - TAB_REPORTS_LAG]
    items = []
    for bucket, spans in read.items():
        safe = redact([*spans, *tabs] if bucket.kind is SpanKind.WINDOW else spans, judge)[: len(spans)]
        if bucket.kind is SpanKind.WINDOW:
            safe = blank_behind_private_tabs([*safe, *private_tabs], judge)
            safe = [span for span in safe if span.content.kind is SpanKind.WINDOW]
            for tab in still_open:
                safe = _without_windows_after(tab, safe, judge, now) if tab.content.private else safe
        items += [Item(span, bucket) for span in join(safe)]
    return sorted(items, key=lambda item: item.span)


def _last_of_each_browser(tabs: Sequence[Span]) -> list[Span]:
    return list({(tab.content.device, tab.content.app): tab for tab in sorted(tabs)}.values())


def _without_windows_after(tab: Span, windows: Sequence[Span], judge: Judge, now: int) -> list[Span]:
    """They may turn out to show this private tab. A later round sends them, once that is known."""
    kept = []
    for window in windows:
        in_doubt = window.end >= tab.end and not window.content.private
        if in_doubt and judge.shows(window.content, tab.content):
            kept += outside(window, tab.end, max(now, window.end))
        else:
            kept.append(window)
    return kept


def as_export(items: Sequence[Item]) -> dict[str, Any]:
    buckets: dict[str, Any] = {}
    for span, bucket in items:
        header = {"type": _TYPES[bucket.kind], "hostname": bucket.device, "events": []}
        buckets.setdefault(bucket.name, header)["events"].append(
            {
                "timestamp": iso(span.start),
                "duration": (span.end - span.start) / SECOND,
                "data": event_data(span.content),
            }
        )
    return {"buckets": buckets}


def event_data(content: Content) -> dict[str, object]:
    """Built from what the bot reads, so that no other field of an event can slip through."""
    fields: dict[str, object]
    if content.kind is SpanKind.AWAY:
        fields = {"status": "afk"}
    elif content.kind is SpanKind.EDITOR:
        fields = {"file": content.title}
    else:
        app = (
            content.app if content.kind is SpanKind.WINDOW else ""
        )  # a tab's browser is in its bucket's name
        fields = {"app": app, "title": content.title, "url": content.url, "audible": content.audible}
    return {name: value for name, value in (fields | {"incognito": content.private}).items() if value}


# -- This computer's battery and temperatures, where it has them.


def read_sensors() -> Reading | None:
    reading: Reading = {}
    battery = _tried("sensors_battery")
    if battery and battery.power_plugged is not None and battery.percent >= 0:
        # A worn battery can report more than it now holds.
        reading = {
            "battery_percent": round(min(battery.percent, 100), 1),
            "on_battery": not battery.power_plugged,
        }
        if zone := _zone():  # only what has a battery travels
            reading["timezone"] = zone
    chips = _tried("sensors_temperatures") or {}
    for name, wanted in (("cpu_temp", _CPU_CHIPS), ("gpu_temp", _GPU_CHIPS)):
        if degrees := _hottest(chips, wanted):
            reading[name] = degrees
    # ActivityWatch names the computer so too, which tells the bot whose battery goes with the activity.
    return reading | {"device": socket.gethostname()[:100]} if reading else None


def is_due(reading: Reading, last: Reading | None, age: int) -> bool:
    if last is None or age < 0 or reading.get("on_battery") != last.get("on_battery"):
        return True
    if not reading.get("on_battery"):
        return age + _SLACK >= QUARTER
    return age + _SLACK >= (1 if reading["battery_percent"] < _NEARLY_EMPTY else 3) * MINUTE


def _zone() -> str | None:
    try:
        tzlocal.reload_localzone()  # or it would stay what it was at the start
        return tzlocal.get_localzone_name()
    except Exception:  # a system may have no named zone, or several that disagree
        return None


def _tried(name: str) -> Any:
    """psutil lacks these on some systems, and passes on whatever an odd driver makes it raise."""
    try:
        return getattr(psutil, name)()
    except Exception:
        return None


def _hottest(chips: Mapping[str, Sequence[Any]], wanted: Sequence[str]) -> float | None:
    for chip in wanted:
        if degrees := [s.current for s in chips.get(chip, ()) if s.current and 0 < s.current < _HOTTEST]:
            return round(float(max(degrees)), 1)
    return None


# -- The bot, as the forwarder sees it.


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

    async def _exchange(
        self, method: str, path: str, headers: dict[str, str], **options: Any
    ) -> HttpResponse:
        return await exchange(
            self._http, self._who, method, self._url + path, headers=self._authorization | headers, **options
        )

    def _trouble(self, answer: HttpResponse) -> Exception:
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


def _is_accepted(answer: HttpResponse) -> bool:
    """A hotel's login page answers 200 too."""
    return answer.status < 300 and isinstance(answer.document, dict) and "accepted" in answer.document


def _leave_out(item: Item, why: str) -> None:
    if "minutes ahead" in why:  # nothing is wrong with the event, and the bot will take it later
        raise BotClockBehind(item.span.start)
    log.warning("The bot refused the event of %s, so it is left out: %s", iso(item.span.start), why)


def _error_in(answer: HttpResponse) -> str:
    error = answer.document.get("error") if isinstance(answer.document, dict) else None
    return "".join(filter(str.isprintable, shortened(error, 300))) if isinstance(error, str) else ""
