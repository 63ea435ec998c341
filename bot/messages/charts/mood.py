"""A mood: nine bars that grow either way from calm, the strongest first."""

from typing import Any

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas, card
from bot.messages.charts.parts import draw_heading, draw_legend
from domain.mood.model import CALM, Emotion

LOWEST = 0.1
_STANDS_OUT_ABOVE = 0.55
_ROWS_TOP = 66
_ROW = 26
_ROWS_BOTTOM = _ROWS_TOP + len(Emotion) * _ROW
_PLOT_LEFT = theme.LEFT + 116
_PLOT_RIGHT = theme.RIGHT - 42
_BAR = 14


def draw(mood: dict[str, Any]) -> bytes:
    levels = mood["emotions"]
    momentum = {name: mood["momentum"].get(name, 0) for name in Emotion}
    ranked = sorted(Emotion, key=lambda name: -levels[name] - momentum[name])
    strongest = standing_out({name: levels[name] + momentum[name] for name in Emotion})
    highest = max(1, *(levels[name] + momentum[name] for name in Emotion))

    def x(level: float) -> float:
        return float(_PLOT_LEFT + (_PLOT_RIGHT - _PLOT_LEFT) * (level - LOWEST) / (highest - LOWEST))

    with card(_ROWS_BOTTOM + (36 if any(momentum.values()) else 12)) as canvas:
        draw_heading(canvas, mood["title"], "")
        canvas.text(x(LOWEST), _ROWS_TOP - 8, "low")
        canvas.text(x(CALM), _ROWS_TOP - 8, "calm", align="center")
        canvas.text(x(1), _ROWS_TOP - 8, "full", align="right")
        for row, name in enumerate(ranked):
            top, level = _ROWS_TOP + row * _ROW + (_ROW - _BAR) / 2, levels[name]
            colour = theme.ORANGE if name == strongest else theme.BLUE if level > CALM else theme.FAINT
            canvas.box(x(LOWEST), top, x(1) - x(LOWEST), _BAR, theme.PANEL, radius=3)
            if length := abs(x(level) - x(CALM)):
                canvas.box(x(min(level, CALM)), top, length, _BAR, colour, radius=3)
            if momentum[name]:
                length = max(2, x(level + momentum[name]) - x(level) - 1.5)
                canvas.box(x(level) + 1.5, top + 3, length, _BAR - 6, theme.SCORE_ONLY, radius=2)
            draw_labels(canvas, top + 11.5, name, level, name == strongest)
        canvas.box(x(CALM) - 0.5, _ROWS_TOP, 1, _ROWS_BOTTOM - _ROWS_TOP, theme.MUTED)
        if any(momentum.values()):
            key = [("Momentum: used up before the feeling fades", theme.SCORE_ONLY)]
            draw_legend(canvas, _ROWS_BOTTOM + 20, key)
        return canvas.png()


def standing_out(levels: dict[str, float]) -> str | None:
    strongest = max(levels, key=levels.__getitem__)
    return strongest if levels[strongest] > _STANDS_OUT_ABOVE else None


def draw_labels(canvas: Canvas, baseline: float, name: str, level: float | None, strongest: bool) -> None:
    """An emotion's name and figure, on either side of its row. Bold backs up the colour."""
    colour = theme.ORANGE if strongest else theme.INK
    canvas.text(theme.LEFT, baseline, name.title(), theme.BODY, colour, bold=strongest)
    figure = "–" if level is None else f"{level:.2f}"
    colour = theme.ORANGE if strongest else theme.MUTED
    canvas.text(theme.RIGHT, baseline, figure, theme.BODY, colour, bold=strongest, align="right")
