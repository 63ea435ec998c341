"""Made-up data for the playground and the demo: a programmer's activity, and a sponsorship campaign."""

import asyncio
import random
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from playground.standin.errors import ClientRefusal
from playground.standin.model import Channel, ChannelMessage, GuildRole
from playground.standin.person import Person

ActivityKind = Literal["focused", "distracted", "mixed"]
Span = dict[str, Any]
# App, title, URL.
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
_NEUTRAL: list[Window] = [
    ("Spotify", "Deep Focus", None),
    ("Discord", "#general | Study Hall - Discord", None),
    ("Finder", "Downloads", None),
    ("Slack", "tidepool-dev (Channel) - Slack", None),
    ("Tidewatch", "Harbour gauge 7", None),  # No table knows this one, which gives `/rule review` some work.
]
_LEISURE: list[Window] = [
    ("Firefox", "Cats knocking things off tables, part 9 - YouTube", "https://www.youtube.com/watch"),
    ("Firefox", "I tried every airport sandwich - YouTube", "https://www.youtube.com/watch"),
    ("Firefox", "r/mildlyinteresting - Reddit", "https://www.reddit.com/r/mildlyinteresting/"),
    ("Firefox", "Home / X", "https://x.com/home"),
    ("Firefox", "Speedruns - Twitch", "https://www.twitch.tv/directory"),
    ("Steam", "Steam", None),
]
# The shares of time for work, neutral apps and leisure.
_SHARES: dict[ActivityKind, tuple[int, int, int]] = {
    "focused": (92, 8, 0),
    "mixed": (48, 22, 30),
    "distracted": (4, 6, 90),
}

# A day is a list of (kind, minutes); None is time away from the computer.
Plan = list[tuple[ActivityKind | None, int]]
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
    """Spans for `POST /v1/activity` over the weeks up to `now`. A date always gets the same activity."""
    today = now.astimezone(ZoneInfo(zone)).date()
    days = (today - timedelta(days=back) for back in range(7 * weeks, -1, -1))
    spans = []
    for span in (span for day in days for span in _day(day, ZoneInfo(zone), seed)):
        elapsed = int((now - datetime.fromisoformat(span["start"])).total_seconds())
        if elapsed > 0:
            spans.append(span | {"seconds": min(span["seconds"], elapsed)})
    return spans


def stretch(start: datetime, minutes: int, kind: ActivityKind, seed: int = 1) -> list[Span]:
    """Spans that fill exactly these minutes."""
    start = start.astimezone(UTC).replace(microsecond=0)
    rng = random.Random(f"{seed} {kind} {start.isoformat()}")
    groups, shares = (_WORK, _NEUTRAL, _LEISURE), _SHARES[kind]
    spent = [0, 0, 0]
    spans = []
    while (elapsed := sum(spent)) < minutes * 60:
        # Whichever group is furthest behind its share goes next, so even a short stretch is of its kind.
        group = max(range(3), key=lambda each: shares[each] / 100 * (elapsed + 120) - spent[each])
        app, title, url = rng.choice(groups[group])
        seconds = min(rng.randint(25, 60 + 3 * shares[group]), minutes * 60 - elapsed)
        span = {"start": (start + timedelta(seconds=elapsed)).isoformat(), "seconds": seconds}
        spans.append(span | {"app": app, "title": title, "device": "laptop"} | ({"url": url} if url else {}))
        spent[group] += seconds
    return spans


def _day(day: date, zone: ZoneInfo, seed: int) -> list[Span]:
    rng = random.Random(f"{seed} {day}")
    if day.weekday() < 5:
        begins = time(8, 20)
        plan = _WEEKDAYS[(day.weekday() + seed - 1) % 5] + _EVENING * rng.randint(0, 1)
    else:
        begins, plan = time(9, 15), _WEEKEND
    at = datetime.combine(day, begins, zone).astimezone(UTC) + timedelta(minutes=rng.randint(0, 30))
    spans = []
    for kind, usual in plan:
        minutes = round(usual * rng.uniform(0.85, 1.15))
        if kind:
            spans += stretch(at, minutes, kind, seed)
        at += timedelta(minutes=minutes)
    return spans


CAMPAIGN_TERMS = {
    "budget": "4,000",
    "min_cpm": "20",
    "max_cpm": "30",
    "deliverables": "One 60-second segment in a video",
    "platform": "YouTube",
    "client": "Made-up Notebooks",
    "due": "Within four weeks",
    "terms": "30 days after publishing",
    "brief": "Show how you plan a week of study in a paper notebook.",
}
_OFFER_TIMEOUT_SECONDS = 20


async def create_campaign(
    manager: Person, name: str, deals: Channel, escalations: Channel, managers: GuildRole
) -> None:
    """Sets up deals and creates a campaign, through the bot's own commands."""
    await manager.command(
        "server deals", where=escalations, channel=deals, escalations=escalations, managers=managers
    )
    await manager.command("campaign create", where=escalations, name=name, **CAMPAIGN_TERMS)  # type: ignore[arg-type]


async def make_offer(
    manager: Person, name: str, creator: Person, views: str, where: Channel
) -> ChannelMessage:
    """Returns the offer, once it is in the creator's new thread."""
    earlier = newest_thread(creator)
    reply = await manager.command("deal open", where=where, campaign=name, creator=creator, views=views)
    try:
        async with asyncio.timeout(_OFFER_TIMEOUT_SECONDS):
            while not (thread := newest_thread(creator)) or thread is earlier:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            return await thread.wait_for(lambda message: message.buttons)
    except TimeoutError:
        raise ClientRefusal(f"No offer reached {creator.name}. The bot said: {reply.text}") from None


def newest_thread(creator: Person) -> Channel | None:
    """The newest thread that the creator is a member of."""
    return next(
        (each for each in reversed(creator.discord.channels.values()) if creator in each.members), None
    )
