"""Believable activity of an invented programmer, as spans for `POST /v1/activity`."""

import random
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

Kind = Literal["focused", "distracted", "mixed"]
Span = dict[str, Any]
# App, title, address.
Window = tuple[str, str, str | None]

_WORK: list[Window] = [
    ("Code", "routes.py - tidepool - Visual Studio Code", None),
    ("Code", "forecast.py - tidepool - Visual Studio Code", None),
    ("Code", "test_forecast.py - tidepool - Visual Studio Code", None),
    ("Code", "stations.sql - tidepool - Visual Studio Code", None),
    ("Terminal", "pytest -x tests/test_forecast.py", None),
    ("Terminal", "git rebase -i main", None),
    (
        "Firefox",
        "Cache tide tables · Pull Request #214 · GitHub",
        "https://github.com/example/tidepool/pull/214",
    ),
    ("Firefox", "zoneinfo — IANA time zone support", "https://docs.python.org/3/library/zoneinfo.html"),
    ("Firefox", "Interpolating between samples - Stack Overflow", "https://stackoverflow.com/questions"),
    ("Figma", "Tidepool – station page", None),
    ("Obsidian", "Release plan - notes - Obsidian", None),
]
_ERRANDS: list[Window] = [
    ("Spotify", "Deep Focus", None),
    ("Discord", "#general | Study Hall - Discord", None),
    ("Finder", "Downloads", None),
    ("Slack", "tidepool-dev (Channel) - Slack", None),
    ("Tidewatch", "Harbour gauge 7", None),  # No table knows this one, which gives `/rule review` some work.
]
_PLAY: list[Window] = [
    ("Firefox", "Cats knocking things off tables, part 9 - YouTube", "https://www.youtube.com/watch"),
    ("Firefox", "I tried every airport sandwich - YouTube", "https://www.youtube.com/watch"),
    ("Firefox", "r/mildlyinteresting - Reddit", "https://www.reddit.com/r/mildlyinteresting/"),
    ("Firefox", "Home / X", "https://x.com/home"),
    ("Firefox", "Speedruns - Twitch", "https://www.twitch.tv/directory"),
    ("Steam", "Steam", None),
]
# The shares of time for work, errands and play.
_SHARES: dict[Kind, tuple[int, int, int]] = {
    "focused": (92, 8, 0),
    "mixed": (48, 22, 30),
    "distracted": (4, 6, 90),
}

# A day is a row of (kind, minutes); None is time away from the computer.
Plan = list[tuple[Kind | None, int]]
_WEEKDAYS: list[Plan] = [
    [("mixed", 20), ("focused", 165), (None, 55), ("distracted", 35), ("focused", 110), ("mixed", 60)],
    [("focused", 110), (None, 15), ("focused", 80), (None, 50), ("mixed", 45), ("focused", 150)],
    [("mixed", 70), ("focused", 60), ("distracted", 45), (None, 70), ("mixed", 80), ("distracted", 110)],
    [("mixed", 15), ("focused", 170), (None, 45), ("focused", 70), ("distracted", 40), ("focused", 125)],
    [("focused", 95), ("mixed", 85), (None, 75), ("focused", 75), ("distracted", 50), ("mixed", 70)],
]
_EVENING: Plan = [(None, 170), ("distracted", 50)]
_WEEKEND: Plan = [("mixed", 30), ("focused", 70), ("distracted", 40), (None, 240), ("mixed", 55)]


def week(now: datetime, zone: str, seed: int = 1, weeks: int = 1) -> list[Span]:
    """The weeks before `now` and its own day so far. A date always gets the same activity."""
    today = now.astimezone(ZoneInfo(zone)).date()
    days = (today - timedelta(days=back) for back in range(7 * weeks, -1, -1))
    spans = []
    for span in (span for day in days for span in _day(day, ZoneInfo(zone), seed)):
        elapsed = int((now - datetime.fromisoformat(span["start"])).total_seconds())
        if elapsed > 0:
            spans.append(span | {"seconds": min(span["seconds"], elapsed)})
    return spans


def stretch(start: datetime, minutes: int, kind: Kind, seed: int = 1) -> list[Span]:
    """Windows that fill exactly these minutes."""
    start = start.astimezone(UTC).replace(microsecond=0)
    chance = random.Random(f"{seed} {kind} {start.isoformat()}")
    groups, shares = (_WORK, _ERRANDS, _PLAY), _SHARES[kind]
    spent = [0, 0, 0]
    spans = []
    while (elapsed := sum(spent)) < minutes * 60:
        # Whichever group is furthest behind its share goes next, so even a short stretch is of its kind.
        group = max(range(3), key=lambda each: shares[each] / 100 * (elapsed + 120) - spent[each])
        app, title, url = chance.choice(groups[group])
        seconds = min(chance.randint(25, 60 + 3 * shares[group]), minutes * 60 - elapsed)
        span = {"start": (start + timedelta(seconds=elapsed)).isoformat(), "seconds": seconds}
        spans.append(span | {"app": app, "title": title, "device": "laptop"} | ({"url": url} if url else {}))
        spent[group] += seconds
    return spans


def _day(day: date, zone: ZoneInfo, seed: int) -> list[Span]:
    chance = random.Random(f"{seed} {day}")
    if day.weekday() < 5:
        begins = time(8, 20)
        plan = _WEEKDAYS[(day.weekday() + seed - 1) % 5] + _EVENING * chance.randint(0, 1)
    else:
        begins, plan = time(9, 15), _WEEKEND
    at = datetime.combine(day, begins, zone).astimezone(UTC) + timedelta(minutes=chance.randint(0, 30))
    spans = []
    for kind, usual in plan:
        minutes = round(usual * chance.uniform(0.85, 1.15))
        if kind:
            spans += stretch(at, minutes, kind, seed)
        at += timedelta(minutes=minutes)
    return spans
