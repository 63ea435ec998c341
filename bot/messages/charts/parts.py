"""The pieces that charts have in common: heading, legend and top apps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas

HEADING_HEIGHT = 98
_APP_ROW = 21
_ACTIVE = ("productive", "neutral", "distracting")


class Headline(NamedTuple):
    figure: str
    caption: str
    colour: str = theme.INK


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return f"{rest}m"
    return f"{hours}h {rest:02}m" if rest else f"{hours}h"


def draw_heading(canvas: Canvas, title: str, note: str, headlines: Sequence[Headline] = ()) -> None:
    room = theme.ACROSS - canvas.width_of(note) - 8
    canvas.text(theme.LEFT, 31, title, theme.TITLE, theme.INK, bold=True, room=room)
    canvas.text(theme.RIGHT, 31, note, align="right")

    size: float = theme.FIGURE
    while sum(widths := [_width(canvas, headline, size) for headline in headlines]) > theme.ACROSS - 36:
        size -= 2
        if size <= theme.BODY:
            break
    gap = min(56, (theme.ACROSS - sum(widths)) / max(1, len(headlines) - 1))
    x: float = theme.LEFT
    for headline, width in zip(headlines, widths, strict=True):
        canvas.text(x, 66, headline.figure, size, headline.colour, bold=True)
        canvas.text(x, 84, headline.caption, theme.BODY)
        x += width + gap


def _width(canvas: Canvas, headline: Headline, size: float) -> float:
    figure = canvas.width_of(headline.figure, size, bold=True)
    return max(figure, canvas.width_of(headline.caption, theme.BODY))


def draw_legend(canvas: Canvas, baseline: float, entries: Sequence[tuple[str, str]]) -> None:
    """One row of names, each after a swatch of its colour."""
    size = theme.SMALL if len(entries) < 5 else theme.SMALL - 1
    widths = [13 + canvas.width_of(name, size) for name, _ in entries]
    gap = min(14, (theme.ACROSS - sum(widths)) / max(1, len(entries) - 1))
    x: float = theme.LEFT
    for (name, colour), width in zip(entries, widths, strict=True):
        canvas.box(x, baseline - 9.5, 10, 10, colour, radius=2.5)
        canvas.text(x + 13, baseline, name, size)
        x += width + gap


def category_legend(*rows: dict[str, Any]) -> list[tuple[str, str]]:
    """The categories that any of the intervals or apps has time in."""
    return [
        (category.title(), colour)
        for category, colour in theme.CATEGORIES.items()
        if any(row.get(category) for row in rows)
    ]


def active_seconds(row: dict[str, Any]) -> float:
    return float(sum(row[category] for category in _ACTIVE))


def apps_height(apps: Sequence[dict[str, Any]]) -> float:
    return 10 + _APP_ROW * len(apps) if apps else 0


def draw_apps(canvas: Canvas, top: float, apps: Sequence[dict[str, Any]]) -> None:
    """A row for each app: its name, a bar split by category, and its time."""
    if not apps:
        return
    canvas.box(theme.LEFT, top, theme.ACROSS, 0.5, theme.EDGE)
    times = [duration(seconds / 60) if seconds >= 60 else "<1m" for seconds in map(active_seconds, apps)]
    name_room = min(150, max(canvas.width_of(app["label"], theme.BODY) for app in apps) + 1)
    bar_left = theme.LEFT + name_room + 10
    bar_room = theme.RIGHT - max(canvas.width_of(time, theme.BODY) for time in times) - 10 - bar_left
    longest = max(1, *map(active_seconds, apps))
    for row, (app, time) in enumerate(zip(apps, times, strict=True), start=1):
        baseline = top + 1 + row * _APP_ROW
        canvas.text(theme.LEFT, baseline, app["label"], theme.BODY, theme.INK, room=name_room)
        canvas.text(theme.RIGHT, baseline, time, theme.BODY, align="right")
        x = bar_left
        for category in _ACTIVE:
            if width := bar_room * app[category] / longest:
                canvas.box(x, baseline - 10.5, max(1, width - 1), 11, theme.CATEGORIES[category], radius=2.5)
                x += width
