"""Descriptions of the focus charts, and the same in words for those who cannot see them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from bot.messages import words
from bot.messages.model import Picture
from domain.categories.model import Category
from domain.focus.days import Day
from domain.focus.intervals import Use
from domain.focus.report import Report
from domain.time import SECOND

_SHOWN = (Category.PRODUCTIVE, Category.NEUTRAL, Category.DISTRACTING)


def day_picture(report: Report, title: str, now: int) -> Picture:
    day, apps = report.day, _top_apps(report.uses)
    description = {
        "kind": "day",
        "version": 1,
        "title": title,
        "zone": day.zone,
        "start": day.start,
        "end": day.end,
        "now": now if day.start <= now < day.end else None,
        **_figures(day),
        "goal_minutes": 0 if day.rest and not day.goal_met else day.goal_minutes,
        "intervals": [
            {
                "start": step.interval.start,
                **{part: getattr(step.interval, part) // SECOND for part in (*map(str, _SHOWN), "paused")},
                "score": step.interval.score,
                "meter": step.after.meter,
                "counted": step.counted,
                "off_duty": not step.on_duty,
            }
            for step in report.steps
        ],
        "apps": apps,
    }
    meters = [step.after.meter for step in report.steps]
    alt = (
        f"Chart of {title}, from {words.clock_time(report.steps[0].interval.start, day.zone)} to "
        f"{words.clock_time(report.steps[-1].interval.end, day.zone)}. The meter stayed between "
        f"{min(meters)} and {max(meters)} and stands at {day.meter}. Focused: {words.duration(day.focused)}. "
        f"{_apps_in_words(apps)}"
    )
    return Picture(description, alt.strip())


def history_picture(
    days: Sequence[Day], uses: Sequence[Use], first: date, last: date, today: date, streak: int
) -> Picture:
    if days:  # no empty weeks before the first day with data
        first = days[0].date - timedelta(days=days[0].date.weekday())
    title = f"{last:%B %Y}"
    apps = _top_apps(uses)
    description = {
        "kind": "history",
        "version": 1,
        "title": title,
        "first": first.isoformat(),
        "last": last.isoformat(),
        "today": today.isoformat(),
        "streak": streak,
        "days": [
            {"date": day.date.isoformat(), **_figures(day), "goal_met": day.goal_met, "rest": day.rest}
            for day in days
        ],
        "apps": apps,
    }
    alt = (
        f"Calendar from {first} to {last}: {words.counted(len(days), 'day')} with data, the goal met on "
        f"{sum(day.goal_met for day in days)}, "
        f"{words.duration(sum(day.focused for day in days))} focused in all. "
        f"{_apps_in_words(apps)}"
    )
    return Picture(description, alt.strip())


def _figures(day: Day) -> dict[str, Any]:
    bands = [day.meter_rules.angry_max, day.meter_rules.neutral_max]
    return {"meter": day.meter, "bands": bands, "focused_minutes": day.focused_minutes}


def _top_apps(uses: Sequence[Use]) -> list[dict[str, Any]]:
    apps: dict[str, Counter[Category]] = defaultdict(Counter)
    for use in uses:
        apps[use.label][use.category] += use.time
    largest = sorted(apps, key=lambda label: -apps[label].total())[:5]
    return [{"label": label, **{str(c): apps[label][c] // SECOND for c in _SHOWN}} for label in largest]


def _apps_in_words(apps: Sequence[dict[str, Any]]) -> str:
    named = [f"{app['label']} {words.duration(sum(app[c] for c in _SHOWN) * SECOND)}" for app in apps]
    return f"Top apps: {', '.join(named)}." if named else ""
