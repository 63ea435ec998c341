"""One day: its figures, the meter's line over the timeline of quarter hours, and its top apps."""

from typing import Any

from bot.messages.charts import parts, theme
from bot.messages.charts.canvas import Canvas, card, on_pixel
from bot.messages.charts.parts import Headline, duration
from bot.messages.charts.time_axis import TimeAxis, hours_around
from bot.messages.words import clock_time
from domain.time import HOUR, QUARTER, SECOND

_OPENING_METER = 50
_PLOT_LEFT = theme.LEFT + 22
_METER_TOP = parts.HEADING_HEIGHT
_METER_HEIGHT = 96
_BARS_TOP = _METER_TOP + _METER_HEIGHT + 5
_BARS_HEIGHT = 42
_BARS_BOTTOM = _BARS_TOP + _BARS_HEIGHT
_EMPTY_HEIGHT = 64
_OFF_DUTY = "#7a5333"


def draw(day: dict[str, Any]) -> bytes:
    apps_top = _BARS_BOTTOM + 51 if day["intervals"] else _METER_TOP + _EMPTY_HEIGHT + 8
    with card(apps_top + parts.apps_height(day["apps"]) + 8) as canvas:
        running = day["now"] is not None
        note = f"at {clock_time(day['now'], day['zone'])}" if running else ""
        parts.draw_heading(canvas, day["title"], note, _headlines(day))
        if day["intervals"]:
            axis = _axis(day)
            _draw_meter(canvas, axis, day)
            _draw_timeline(canvas, axis, day["intervals"])
            parts.draw_legend(canvas, _BARS_BOTTOM + 40, _legend(day))
        else:
            words = "No activity yet" if running else "No activity recorded"
            canvas.box(theme.LEFT, _METER_TOP, theme.ACROSS, _EMPTY_HEIGHT, theme.PANEL, radius=8)
            canvas.text(theme.WIDTH / 2, _METER_TOP + 37, words, theme.BODY, align="center")
        parts.draw_apps(canvas, apps_top, day["apps"])
        return canvas.png()


def _headlines(day: dict[str, Any]) -> list[Headline]:
    focused, goal = day["focused_minutes"], day["goal_minutes"]
    headlines = [
        Headline(str(day["meter"]), "meter", theme.BAND_INKS[theme.band_of(day["meter"], day["bands"])]),
        Headline(duration(focused), "focused"),
    ]
    if goal and focused >= goal:
        headlines.append(Headline("✓ Met", f"{duration(goal)} goal", theme.BLUE))
    elif goal:
        headlines.append(Headline(f"{int(100 * focused / goal)}%", f"of {duration(goal)} goal"))
    elif active := sum(map(parts.active_seconds, day["intervals"])):
        headlines.append(Headline(duration(active / 60), "active"))
    return headlines


def _axis(day: dict[str, Any]) -> TimeAxis:
    first, last = day["intervals"][0]["start"], day["intervals"][-1]["start"] + QUARTER
    # A recent silence is worth seeing; a long one would squeeze the hours that have data.
    if day["now"] is not None and last < day["now"] <= last + 2 * HOUR:
        last = day["now"]
    start, end = hours_around(first, last, day["start"], day["end"], day["zone"])
    return TimeAxis(start, end, day["zone"], _PLOT_LEFT, theme.RIGHT)


def _draw_meter(canvas: Canvas, axis: TimeAxis, day: dict[str, Any]) -> None:
    intervals, (low, high) = day["intervals"], day["bands"]
    # The scale closes in on the line, but always shows some of every band.
    shown = [_OPENING_METER, low, high, *(interval["meter"] for interval in intervals)]
    floor, ceiling = max(-5, min(shown) - 12), min(105, max(shown) + 12)

    def y(meter: float) -> float:
        return float(_METER_TOP + _METER_HEIGHT * (ceiling - meter) / (ceiling - floor))

    for bottom, top, wash in zip((floor, low, high), (low, high, ceiling), theme.BAND_WASHES, strict=True):
        canvas.box(axis.left, y(top), axis.right - axis.left, y(bottom) - y(top), wash)
    for at, _ in axis.ticks():
        if axis.start < at < axis.end:
            canvas.box(axis.x(at) - 0.5, _METER_TOP, 1, _METER_HEIGHT, theme.CARD)
    nudge = max(0, theme.SMALL - (y(low) - y(high))) / 2  # parts the labels of a narrow middle band
    canvas.text(axis.left - 5, y(high) + 4.5 - nudge, str(high), align="right")
    canvas.text(axis.left - 5, y(low) + 4.5 + nudge, str(low), align="right")

    # The line is solid where a score moved it, and dotted where it only waited.
    tip = (axis.x(intervals[0]["start"]), y(_OPENING_METER))
    for interval in intervals:
        if interval["counted"]:
            begin = (axis.x(interval["start"]), tip[1])
            if begin != tip:
                canvas.line([tip, begin], theme.MUTED, 2, dotted=True)
            tip = (axis.x(interval["start"] + QUARTER), y(interval["meter"]))
            canvas.line([begin, tip], theme.INK, 2.5)
    last = (axis.x(intervals[-1]["start"] + QUARTER), y(intervals[-1]["meter"]))
    if last != tip:
        canvas.line([tip, last], theme.MUTED, 2, dotted=True)
    canvas.dot(last, 6.5, theme.CARD)
    canvas.dot(last, 4.5, theme.BAND_INKS[theme.band_of(intervals[-1]["meter"], day["bands"])])


def _draw_timeline(canvas: Canvas, axis: TimeAxis, intervals: list[dict[str, Any]]) -> None:
    canvas.box(axis.left, _BARS_TOP, axis.right - axis.left, _BARS_HEIGHT, theme.PANEL)
    pitch = axis.x(axis.start + QUARTER) - axis.left
    gap = 1 if pitch >= 6 else 0  # between thin bars, gaps shimmer when the picture is scaled
    for interval in intervals:
        left, right = (on_pixel(axis.x(interval["start"] + offset)) for offset in (0, QUARTER))
        bottom: float = _BARS_BOTTOM
        for share, colour in _stack(interval):
            spared = colour == theme.ORANGE and _is_spared(interval)
            height = share * _BARS_HEIGHT
            bottom -= height
            canvas.box(left + gap / 2, bottom, right - left - gap, height, _OFF_DUTY if spared else colour)
    for at, label in axis.ticks():
        canvas.box(axis.x(at) - 0.5, _BARS_BOTTOM, 1, 4, theme.FAINT)
        canvas.text(min(axis.x(at), theme.RIGHT - 10), _BARS_BOTTOM + 17, label, align="center")


def _stack(interval: dict[str, Any]) -> list[tuple[float, str]]:
    """A bar's parts from the bottom up, as shares of its height. The fixed order backs up the colours."""
    if _has_score_only(interval):
        return [(interval["score"] / 10, theme.SCORE_ONLY)]
    return [
        (interval[category] * SECOND / QUARTER, colour)
        for category, colour in theme.CATEGORIES.items()
        if interval[category]
    ]


def _is_spared(interval: dict[str, Any]) -> bool:
    """Play that was off duty and left the meter alone."""
    return bool(interval.get("off_duty") and interval["distracting"] and not interval["counted"])


def _has_score_only(interval: dict[str, Any]) -> bool:
    return interval["score"] is not None and not any(interval[category] for category in theme.CATEGORIES)


def _legend(day: dict[str, Any]) -> list[tuple[str, str]]:
    legend = parts.category_legend(*day["intervals"], *day["apps"])
    if any(map(_is_spared, day["intervals"])):
        legend.append(("Off duty", _OFF_DUTY))
    if any(map(_has_score_only, day["intervals"])):
        legend.append(("Score only", theme.SCORE_ONLY))
    return legend
