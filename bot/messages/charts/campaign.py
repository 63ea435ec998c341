"""A campaign: where its budget is, and where its agreed CPMs fall in its range."""

from typing import Any

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas, card, on_pixel
from bot.messages.charts.parts import Headline, draw_heading, draw_legend

_COLOURS = {"spent": theme.BLUE, "reserved": theme.ORANGE, "left": theme.FAINT}
_BUDGET_TOP, _SCALE_TOP = 100, 196


def draw(campaign: dict[str, Any]) -> bytes:
    """Each amount is a pair: a number to draw, and the words for it."""
    money = campaign["money"]
    with card(_SCALE_TOP + 62) as canvas:
        headlines = [
            Headline(money[name][1], name, theme.INK if name == "left" else colour)
            for name, colour in _COLOURS.items()
        ]
        draw_heading(canvas, campaign["title"], f"of {campaign['budget']}", headlines)
        _draw_budget(canvas, money)
        canvas.box(theme.LEFT, _BUDGET_TOP + 38, theme.ACROSS, 0.5, theme.EDGE)
        _draw_rates(canvas, campaign["cpm"])
        return canvas.png()


def _draw_budget(canvas: Canvas, money: dict[str, Any]) -> None:
    whole, x = sum(max(0, amount) for amount, _ in money.values()), float(theme.LEFT)
    for name, colour in _COLOURS.items():
        if width := on_pixel(theme.ACROSS * max(0, money[name][0]) / whole):
            canvas.box(x, _BUDGET_TOP, max(1, width - 1.5), 22, colour, radius=4)
            x += width


def _draw_rates(canvas: Canvas, rates: dict[str, Any]) -> None:
    values = [value for value, _ in rates.values()]
    margin = (max(values) - min(values)) * 0.08 or 1

    def x(name: str) -> float:
        share = (rates[name][0] - min(values) + margin) / (max(values) - min(values) + 2 * margin)
        return float(theme.LEFT + theme.ACROSS * share)

    mean = f"Mean CPM {rates['mean'][1]}" if "mean" in rates else "Mean CPM: nothing agreed yet"
    canvas.text(theme.LEFT, _SCALE_TOP - 28, mean, theme.TITLE, theme.INK, bold=True, room=theme.ACROSS)
    canvas.box(theme.LEFT, _SCALE_TOP - 6, theme.ACROSS, 12, theme.PANEL, radius=4)
    canvas.box(x("min"), _SCALE_TOP - 6, max(2, x("max") - x("min")), 12, theme.FAINT, radius=2)
    marks = []
    if "ceiling" in rates:
        canvas.box(x("ceiling") - 1.5, _SCALE_TOP - 11, 3, 22, theme.SCORE_ONLY, radius=1.5)
        marks.append((f"Ceiling now {rates['ceiling'][1]}", theme.SCORE_ONLY))
    if "mean" in rates:
        canvas.dot((x("mean"), _SCALE_TOP), 9, theme.CARD)
        canvas.dot((x("mean"), _SCALE_TOP), 7, theme.BLUE)
        marks.append(("Mean agreed", theme.BLUE))
    draw_legend(canvas, _SCALE_TOP + 30, [(f"Range {rates['min'][1]} to {rates['max'][1]}", theme.FAINT)])
    draw_legend(canvas, _SCALE_TOP + 48, marks)
