"""Some weeks: their totals, a calendar of days, and their top apps."""

from datetime import date, timedelta
from typing import Any

from bot.messages.charts import parts, theme
from bot.messages.charts.canvas import Canvas, card
from bot.messages.charts.dates import MONTHS, WEEKDAYS, day_and_month
from bot.messages.charts.parts import Headline, duration

_GAP = 3
_TILE_WIDTH = (theme.ACROSS - 6 * _GAP) / 7
_TILE_HEIGHT = 48
_GRID_TOP = parts.HEADING_HEIGHT + 18


def draw(history: dict[str, Any]) -> bytes:
    first, last = date.fromisoformat(history["first"]), date.fromisoformat(history["last"])
    weeks = (last - first).days // 7 + 1
    legend_baseline = _GRID_TOP + weeks * (_TILE_HEIGHT + _GAP) + 16
    apps_top = legend_baseline + 11
    apps_legend = parts.category_legend(*history["apps"])
    apps_bottom = apps_top + parts.apps_height(history["apps"])
    with card(apps_bottom + (28 if apps_legend else 8)) as canvas:
        note = f"{day_and_month(first)} – {day_and_month(last)}"
        parts.draw_heading(canvas, history["title"], note, _headlines(history))
        _draw_calendar(canvas, first, last, history)
        _draw_key(canvas, legend_baseline, history["days"])
        parts.draw_apps(canvas, apps_top, history["apps"])
        parts.draw_legend(canvas, apps_bottom + 12, apps_legend)
        return canvas.png()


def _headlines(history: dict[str, Any]) -> list[Headline]:
    days = history["days"]
    focused = sum(day["focused_minutes"] for day in days)
    met = sum(day["goal_met"] for day in days)
    average = str(round(sum(day["meter"] for day in days) / len(days))) if days else "–"
    return [
        Headline(duration(focused if focused < 600 else 60 * round(focused / 60)), "focused"),
        Headline(average, "avg meter"),
        Headline(str(met), "goal met" if met == 1 else "goals met"),
        Headline(str(history["streak"]), "day streak", theme.BLUE if history["streak"] else theme.INK),
    ]


def _draw_calendar(canvas: Canvas, first: date, last: date, history: dict[str, Any]) -> None:
    for column, weekday in enumerate(WEEKDAYS):
        centre = theme.LEFT + column * (_TILE_WIDTH + _GAP) + _TILE_WIDTH / 2
        canvas.text(centre, _GRID_TOP - 7, weekday, align="center")
    days = {day["date"]: day for day in history["days"]}
    for offset in range((last - first).days + 1):
        when = first + timedelta(days=offset)
        row, column = divmod(offset, 7)
        x, y = theme.LEFT + column * (_TILE_WIDTH + _GAP), _GRID_TOP + row * (_TILE_HEIGHT + _GAP)
        if when.isoformat() == history["today"]:
            canvas.box(x - 1.5, y - 1.5, _TILE_WIDTH + 3, _TILE_HEIGHT + 3, theme.INK, radius=7.5)
        _draw_tile(canvas, x, y, when, days.get(when.isoformat()))


def _draw_tile(canvas: Canvas, x: float, y: float, when: date, day: dict[str, Any] | None) -> None:
    canvas.box(x, y, _TILE_WIDTH, _TILE_HEIGHT, _tile_colour(day), radius=6)
    label = MONTHS[when.month - 1] if when.day == 1 else str(when.day)
    canvas.text(x + 4, y + 12, label, 10.5, theme.TILE_INK if day else theme.FAINT)
    if day is None:
        return
    centre = x + _TILE_WIDTH / 2
    canvas.text(centre, y + 29.5, str(day["meter"]), 17, theme.INK, bold=True, align="center")
    hours, minutes = divmod(round(day["focused_minutes"]), 60)
    focused = f"{hours}h{minutes:02}" if hours else f"{minutes}m"
    canvas.text(centre, y + 43, focused, 11.5, theme.TILE_INK, align="center")
    if day["goal_met"]:
        _draw_goal_mark(canvas, x + _TILE_WIDTH - 9, y + 9)
    elif day["rest"]:
        canvas.text(x + _TILE_WIDTH - 3, y + 12, "rest", 9.5, theme.TILE_INK, align="right")


def _tile_colour(day: dict[str, Any] | None) -> str:
    return theme.PANEL if day is None else theme.BAND_TILES[theme.band_of(day["meter"], day["bands"])]


def _draw_goal_mark(canvas: Canvas, x: float, y: float) -> None:
    canvas.dot((x, y), 5.5, theme.INK)
    canvas.line([(x - 2.6, y + 0.2), (x - 0.8, y + 2.1), (x + 2.6, y - 2)], theme.CARD, 1.6)


def _draw_key(canvas: Canvas, baseline: float, days: list[dict[str, Any]]) -> None:
    if not days:
        canvas.text(theme.WIDTH / 2, baseline, "No days recorded yet", theme.BODY, align="center")
        return
    # Bands go by name, not by number: they are the persona's, and may differ from day to day.
    names = ("Low meter", "Middle", "High")
    parts.draw_legend(canvas, baseline, list(zip(names, theme.BAND_TILES, strict=True)))
    canvas.text(theme.RIGHT, baseline, "Goal met", align="right")
    _draw_goal_mark(canvas, theme.RIGHT - canvas.width_of("Goal met") - 10, baseline - 4.5)
