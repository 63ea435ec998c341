"""A campaign: where its budget is, and where its agreed CPMs fall in its range."""

from typing import Any

from bot.charts import canvas as chart_canvas
from bot.charts.canvas import Canvas, card, on_pixel
from bot.charts.parts import Headline, draw_heading, draw_legend

_COLOURS = {"spent": chart_canvas.BLUE, "reserved": chart_canvas.ORANGE, "left": chart_canvas.FAINT}
_BUDGET_TOP, _SCALE_TOP = 100, 196


def draw_campaign(campaign: dict[str, Any]) -> bytes:
    """Each amount is a pair: a number to draw, and the words for it."""
    money = campaign["money"]
    with card(_SCALE_TOP + 62) as canvas:
        headlines = [
            Headline(money[name][1], name, chart_canvas.INK if name == "left" else colour)
            for name, colour in _COLOURS.items()
        ]
        draw_heading(canvas, campaign["title"], f"of {campaign['budget']}", headlines)
        _draw_budget(canvas, money)
        canvas.box(chart_canvas.LEFT, _BUDGET_TOP + 38, chart_canvas.ACROSS, 0.5, chart_canvas.EDGE)
        _draw_rates(canvas, campaign["cpm"])
        return canvas.png()


def _draw_budget(canvas: Canvas, money: dict[str, Any]) -> None:
    whole, x = sum(max(0, amount) for amount, _ in money.values()), float(chart_canvas.LEFT)
    for name, colour in _COLOURS.items():
        if width := on_pixel(chart_canvas.ACROSS * max(0, money[name][0]) / whole):
            canvas.box(x, _BUDGET_TOP, max(1, width - 1.5), 22, colour, radius=4)
            x += width


def _draw_rates(canvas: Canvas, rates: dict[str, Any]) -> None:
    values = [value for value, _ in rates.values()]
    margin = (max(values) - min(values)) * 0.08 or 1

    def x(name: str) -> float:
        share = (rates[name][0] - min(values) + margin) / (max(values) - min(values) + 2 * margin)
        return float(chart_canvas.LEFT + chart_canvas.ACROSS * share)

    mean = f"Mean CPM {rates['mean'][1]}" if "mean" in rates else "Mean CPM: nothing agreed yet"
    canvas.text(
        chart_canvas.LEFT,
        _SCALE_TOP - 28,
        mean,
        chart_canvas.TITLE,
        chart_canvas.INK,
        bold=True,
        room=chart_canvas.ACROSS,
    )
    canvas.box(chart_canvas.LEFT, _SCALE_TOP - 6, chart_canvas.ACROSS, 12, chart_canvas.PANEL, radius=4)
    canvas.box(x("min"), _SCALE_TOP - 6, max(2, x("max") - x("min")), 12, chart_canvas.FAINT, radius=2)
    marks = []
    if "ceiling" in rates:
        canvas.box(x("ceiling") - 1.5, _SCALE_TOP - 11, 3, 22, chart_canvas.SCORE_ONLY, radius=1.5)
        marks.append((f"Ceiling now {rates['ceiling'][1]}", chart_canvas.SCORE_ONLY))
    if "mean" in rates:
        canvas.dot((x("mean"), _SCALE_TOP), 9, chart_canvas.CARD)
        canvas.dot((x("mean"), _SCALE_TOP), 7, chart_canvas.BLUE)
        marks.append(("Mean agreed", chart_canvas.BLUE))
    draw_legend(
        canvas, _SCALE_TOP + 30, [(f"Range {rates['min'][1]} to {rates['max'][1]}", chart_canvas.FAINT)]
    )
    draw_legend(canvas, _SCALE_TOP + 48, marks)
