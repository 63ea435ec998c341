"""A week: each day against the last week and the goal, its hours, its distractions and an insight."""

import textwrap
from datetime import date, timedelta
from typing import Any

from bot.messages.charts import parts, theme
from bot.messages.charts.canvas import Canvas, card
from bot.messages.charts.dates import WEEKDAYS, day_and_month
from bot.messages.charts.parts import Headline, duration

_BEFORE = "#4a5266"
_DIM = "#2f6c9c"
_DAYS_FLOOR, _DAYS_HEIGHT = 204, 84
_HOURS_FLOOR, _HOURS_HEIGHT = 318, 36
_LINE = 17


def draw(week: dict[str, Any]) -> bytes:
    first, apps = date.fromisoformat(week["first"]), week["distractions"]
    lines = textwrap.wrap(week["insight"], 50)
    apps_top = _HOURS_FLOOR + 52
    insight_top = apps_top + parts.apps_height(apps) + 4
    insight_height = 14 + _LINE * len(lines)
    with card(insight_top + insight_height + 16) as canvas:
        note = f"{day_and_month(first)} – {day_and_month(first + timedelta(days=6))}"
        parts.draw_heading(canvas, "Week so far" if week["running"] else "Your week", note, _headlines(week))
        _draw_days(canvas, week["days"])
        _draw_hours(canvas, week["hours"], week["best"], week.get("first_hour", 0))
        _caption(canvas, apps_top - 7, "Top distractions" if apps else "No distractions to speak of")
        parts.draw_apps(canvas, apps_top, apps)
        canvas.box(theme.LEFT, insight_top, theme.ACROSS, insight_height, theme.PANEL, radius=8)
        for row, line in enumerate(lines, start=1):
            canvas.text(
                theme.LEFT + 12, insight_top + 3 + row * _LINE, line, 12, theme.INK, room=theme.ACROSS - 20
            )
        return canvas.png()


def _headlines(week: dict[str, Any]) -> list[Headline]:
    headlines = [Headline(duration(week["focused_minutes"]), "focused")]
    if (change := week["change_minutes"]) is not None:
        figure = ("−" if change < 0 else "+") + duration(abs(change))
        headlines.append(Headline(figure, "on last week", theme.BLUE if change > 0 else theme.INK))
    if (percent := week["goal_percent"]) is not None:
        headlines.append(Headline(f"{percent}%", "of the goal", theme.BLUE if percent >= 100 else theme.INK))
    return headlines


def _caption(canvas: Canvas, baseline: float, words: str) -> None:
    canvas.text(theme.LEFT, baseline, words, theme.BODY, theme.INK, bold=True)


def _draw_days(canvas: Canvas, days: list[dict[str, int]]) -> None:
    scale, column = _DAYS_HEIGHT / max(60, *(max(day.values()) for day in days)), theme.ACROSS / 7
    for number, day in enumerate(days):
        x = theme.LEFT + number * column
        for left, width, minutes, colour in (
            (7, 11, day["before"], _BEFORE),
            (20, 24, day["minutes"], theme.BLUE),
        ):
            if height := minutes and max(1.5, minutes * scale):
                canvas.box(x + left, _DAYS_FLOOR - height, width, height, colour, radius=3)
        if day["goal"]:
            y = _DAYS_FLOOR - day["goal"] * scale
            canvas.line([(x + 3, y), (x + column - 2, y)], theme.INK, 1.3, dotted=True)
        canvas.text(x + column / 2, _DAYS_FLOOR + 15, WEEKDAYS[number], align="center")
        if day["minutes"]:
            top = _DAYS_FLOOR - day["minutes"] * scale
            if 0 < (day["goal"] - day["minutes"]) * scale < 15:  # clear of the goal's line
                top = _DAYS_FLOOR - day["goal"] * scale
            canvas.text(x + 32, top - 4, f"{day['minutes'] / 60:.1f}", 11, theme.INK, align="center")
    canvas.box(theme.LEFT, _DAYS_FLOOR, theme.ACROSS, 0.5, theme.EDGE)
    baseline = _DAYS_FLOOR + 37
    before = [("Last week", _BEFORE)] if any(day["before"] for day in days) else []
    parts.draw_legend(canvas, baseline, [("Focused hours", theme.BLUE), *before])
    canvas.text(theme.RIGHT, baseline, "Goal", align="right")
    canvas.line(
        [(theme.RIGHT - 50, baseline - 4), (theme.RIGHT - 32, baseline - 4)], theme.INK, 1.3, dotted=True
    )


def _draw_hours(canvas: Canvas, minutes: list[int], best: int | None, first_hour: int) -> None:
    """From the hour at which their day starts, so that a night's work is in one piece."""
    chosen = () if best is None else (best, (best + 1) % 24)
    words = "No focused time" if best is None else f"Most focus: {best:02}:00 to {(best + 2) % 24:02}:00"
    _caption(canvas, _HOURS_FLOOR - _HOURS_HEIGHT - 10, words)
    column = theme.ACROSS / 24
    for hour, focused in enumerate(minutes):
        x = theme.LEFT + (hour - first_hour) % 24 * column
        height = max(2, _HOURS_HEIGHT * focused / max(1, *minutes))
        colour = theme.PANEL if not focused else theme.BLUE if hour in chosen else _DIM
        canvas.box(x + 1, _HOURS_FLOOR - height, column - 2, height, colour, radius=2)
        if hour % 3 == 0:
            canvas.text(x + 1, _HOURS_FLOOR + 14, f"{hour:02}", 11)
