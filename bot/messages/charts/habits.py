"""A week as a grid: the mean score of each weekday's hours."""

from collections.abc import Set
from typing import Any

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas, card
from bot.messages.charts.dates import WEEKDAYS
from bot.messages.charts.parts import HEADING_HEIGHT, Headline, draw_heading, draw_legend
from domain.habits.points import ENOUGH_IN_SLOT

_LEFT = theme.LEFT + 32
_ROW = 26
_GRID_BOTTOM = HEADING_HEIGHT + 7 * _ROW
_FEWEST_HOURS = 10
_ROOM_FOR_A_FIGURE = 17
# For each band of scores: its highest, its name, its tile and the ink on that.
_BANDS = (
    (2, "1–2", theme.ORANGE, theme.CARD),
    (4, "3–4", theme.BAND_TILES[0], theme.INK),
    (6, "5–6", theme.BAND_TILES[1], theme.INK),
    (8, "7–8", theme.BAND_TILES[2], theme.INK),
    (10, "9–10", theme.BLUE, theme.CARD),
)


def draw(habits: dict[str, Any]) -> bytes:
    cells = {(weekday, hour): (score, points) for weekday, hour, score, points in habits["cells"]}
    hours = _hours_shown({hour for _, hour in cells})
    width = (theme.RIGHT - _LEFT) / len(hours)
    headlines = [Headline(f"{habits['average']:.1f}", "average")]
    if habits["best"]:
        headlines.append(Headline(habits["best"], "best hours", theme.BLUE))
    if habits["slump"]:
        headlines.append(Headline(habits["slump"], "likely slump", theme.ORANGE))

    with card(_GRID_BOTTOM + 72) as canvas:
        draw_heading(canvas, "Your usual week", habits["note"], headlines)
        for weekday, name in enumerate(WEEKDAYS):
            top = HEADING_HEIGHT + weekday * _ROW
            canvas.text(theme.LEFT, top + 16.5, name)
            for column, hour in enumerate(hours):
                _draw_cell(canvas, _LEFT + column * width, top, width - 2, cells.get((weekday, hour)))
        for column, hour in enumerate(hours):
            if hour % (1 if width > 26 else 2) == 0:
                canvas.text(
                    _LEFT + (column + 0.5) * width - 1, _GRID_BOTTOM + 13, f"{hour:02}", align="center"
                )
        draw_legend(canvas, _GRID_BOTTOM + 37, [(name, tile) for _, name, tile, _ in _BANDS])
        canvas.text(
            theme.LEFT, _GRID_BOTTOM + 57, f"Mean score. A small tile has under {ENOUGH_IN_SLOT} points."
        )
        return canvas.png()


def _hours_shown(active: Set[int]) -> list[int]:
    """Leaves out the longest stretch without activity, so that a night owl's evening is in one piece."""
    if not active:
        return list(range(24))
    lengths = {first: max((hour - first) % 24 for hour in active) + 1 for first in sorted(active)}
    first = min(lengths, key=lengths.__getitem__)
    padding = max(0, _FEWEST_HOURS - lengths[first])
    return [(first - padding // 2 + step) % 24 for step in range(lengths[first] + padding)]


def _draw_cell(canvas: Canvas, x: float, y: float, width: float, cell: tuple[float, int] | None) -> None:
    height = _ROW - 2
    canvas.box(x, y, width, height, theme.PANEL, radius=3)
    if cell is None:
        return
    score, points = int(cell[0] + 0.5), cell[1]
    tile, ink = next((tile, ink) for highest, _, tile, ink in _BANDS if score <= highest)
    inset = 0 if points >= ENOUGH_IN_SLOT else min(4, width / 6)
    canvas.box(x + inset, y + inset, width - 2 * inset, height - 2 * inset, tile, radius=3)
    if width - 2 * inset >= _ROOM_FOR_A_FIGURE - inset:
        canvas.text(x + width / 2, y + 16, str(score), theme.SMALL - 1 - inset / 4, ink, align="center")
