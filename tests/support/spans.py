from datetime import datetime
from zoneinfo import ZoneInfo

from domain.focus.spans import Content, Span, SpanKind
from domain.time import SECOND, instant

ZONE = "Europe/Berlin"
WORK, PLAY, NEITHER = "Code", "steam", "Discord"


def at(text, zone=ZONE):
    """ "10:00" is on Wednesday 4 March 2026; any other day is written in full."""
    moment = datetime.fromisoformat(text if "-" in text else f"2026-03-04T{text}")
    return instant(moment.replace(tzinfo=ZoneInfo(zone)))


def span(start, seconds, app=WORK, kind=SpanKind.WINDOW, **content):
    begin = at(start) if isinstance(start, str) else start
    return Span(begin, begin + round(seconds * SECOND), Content(kind, app=app, **content))


def away(start, seconds, device=""):
    return span(start, seconds, "", SpanKind.AWAY, device=device)


def tab(start, seconds, url, browser="firefox", **content):
    return span(start, seconds, browser, SpanKind.TAB, url=url, **content)
