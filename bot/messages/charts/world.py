"""The world's map. A zone within reach is land, and the others are still shoals."""

import math
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from bot.messages.charts import parts, theme
from bot.messages.charts.canvas import Canvas, Point, card
from bot.messages.charts.landmarks import draw_landmark, ground_of
from bot.messages.charts.parts import Headline

_TOP, _ISLAND_HEIGHT, _ISLETS_HEIGHT = parts.HEADING_HEIGHT, 424, 70
_SEA, _SHOAL, _WAVE, _MEADOW, _GOLD = "#12304a", "#183b58", "#2d5878", "#5f9660", "#ffd76b"
_COAST = ((13, "#17405f"), (7, "#226083"), (2.5, "#e3d3a1"))  # how far out each reaches
# The path winds from the south-west to the north.
_PLACES = (
    (80, 366), (199, 350), (318, 368), (322, 270), (202, 252), (80, 268),
    (78, 166), (196, 156), (320, 172), (322, 74), (202, 60), (80, 66),
)  # fmt: skip

Zone = dict[str, Any]


class _Patch(NamedTuple):
    x: float
    y: float
    wide: float
    high: float

    def outline(self, margin: float = 0) -> list[Point]:
        """Ragged, and the same every time."""
        chance = Random(round(1000 * self.x + self.y))
        waves = [
            (n, chance.uniform(0.06, 0.2) / n**0.9, chance.uniform(0, math.tau)) for n in (3, 4, 5, 7, 11, 17)
        ]
        points = []
        for angle in (math.tau * step / 120 for step in range(120)):
            reach = 1 + sum(size * math.sin(n * angle + phase) for n, size, phase in waves)
            across, down = self.wide * reach + margin, self.high * reach + margin
            points.append((self.x + across * math.cos(angle), self.y + down * math.sin(angle)))
        return points


def draw(world: dict[str, Any]) -> bytes:
    zones = [
        (zone, _Patch(x, _TOP + y, 49, 36)) for zone, (x, y) in zip(world["zones"], _PLACES, strict=True)
    ]
    islets = [
        (islet, _Patch(80 + 120 * n, _TOP + _ISLAND_HEIGHT + 22, 24, 13))
        for n, islet in enumerate(world["islets"])
    ]
    risen = [(zone, patch) for zone, patch in zones if zone["risen"]]
    bottom = _TOP + _ISLAND_HEIGHT + (_ISLETS_HEIGHT if islets else 0)
    with card(bottom + 32) as canvas:
        parts.draw_heading(canvas, world["title"], f"{len(risen)} of {len(zones)} zones", _headlines(world))
        _draw_sea(canvas, bottom)
        for zone, patch in zones[len(risen) :]:
            _draw_shoal(canvas, zone, patch, is_next=zone is zones[len(risen)][0])
        _draw_land(canvas, risen, [patch for _, patch in islets])
        for zone, patch in risen:
            draw_landmark(canvas, zone["landmark"], patch.x, patch.y + 3)
            _draw_label(canvas, zone, patch.x, patch.y + 9)
        for islet, patch in islets:
            _draw_label(canvas, islet, patch.x, patch.y + 9)
        _draw_key(canvas, bottom + 20, world["more_islets"])
        return canvas.png()


def _headlines(world: dict[str, Any]) -> list[Headline]:
    return [
        Headline(f"{world['intellect']:,}", "intellect"),
        Headline(f"{world['senses']:,}", "senses"),
        Headline(f"{world['discoveries']:,}", "found"),
        Headline(f"{world['explorations']:,}", "explorations", _GOLD if world["explorations"] else theme.INK),
    ]


def _draw_sea(canvas: Canvas, bottom: float) -> None:
    canvas.box(8, _TOP, theme.WIDTH - 16, bottom - _TOP, _SEA, radius=10)
    chance = Random(1752)
    for row, y in enumerate(range(_TOP + 14, int(bottom) - 8, 25)):
        for column in range(6):
            x = 16 + 62 * column + 26 * (row % 2) + chance.uniform(0, 12)
            canvas.line([(x + step, y + 1.3 * math.sin(step)) for step in range(13)], _WAVE, 0.8)


def _draw_shoal(canvas: Canvas, zone: Zone, patch: _Patch, *, is_next: bool) -> None:
    outline = patch.outline(2 if is_next else -4)
    canvas.polygon(outline, _SHOAL)
    canvas.line([*outline, outline[0]], _GOLD if is_next else "#4c7797", 1.2, dotted=True)
    if is_next:
        canvas.text(patch.x, patch.y - 1, zone["name"], 9, theme.INK, align="center", room=96)
        canvas.text(patch.x, patch.y + 13, f"rises at {zone['needs']}", 10, _GOLD, align="center")
    else:
        canvas.text(patch.x, patch.y + 4, str(zone["needs"]), 12, "#7fa3bf", align="center")


def _draw_land(canvas: Canvas, risen: list[tuple[Zone, _Patch]], islets: list[_Patch]) -> None:
    patches = [patch for _, patch in risen]
    necks = [_Patch((a.x + b.x) / 2, (a.y + b.y) / 2, 27, 23) for a, b in pairwise(patches)]
    for margin, colour in (*_COAST, (-2, _MEADOW)):
        for patch in (*necks, *patches, *islets):
            canvas.polygon(patch.outline(margin), colour)
    for zone, patch in risen:
        canvas.polygon(patch.outline(-3), ground_of(zone["landmark"]))
    for a, b in pairwise(patches):
        bend = [(t, 5 * math.sin(t * math.tau)) for t in (step / 20 for step in range(4, 17))]
        path = [(a.x + (b.x - a.x) * t + off, a.y + (b.y - a.y) * t + off) for t, off in bend]
        canvas.line(path, "#f6f1e3", 1.8, dotted=True)


def _draw_label(canvas: Canvas, zone: Zone, x: float, top: float) -> None:
    width = min(104, canvas.width_of(zone["name"], 10)) + 12
    canvas.box(x - width / 2, top, width, 24, "#181b23e0", radius=6)
    canvas.text(x, top + 12, zone["name"], 10, theme.INK, align="center", room=104)
    for pip in range(zone["total"]):
        colour = _GOLD if pip < zone["found"] else "#566079"
        canvas.dot((x + 6.5 * (pip - (zone["total"] - 1) / 2), top + 18.5), 2, colour)
    if zone["here"]:
        _draw_pin(canvas, x - 29, top - 3)
    if zone["modified"]:
        _draw_spark(canvas, x + 29, top - 22)


def _draw_pin(canvas: Canvas, x: float, y: float) -> None:
    for margin, colour in ((1.2, theme.INK), (0, "#e5484d")):
        canvas.polygon([(x - 4.3 - margin, y - 8), (x + 4.3 + margin, y - 8), (x, y + 2 * margin)], colour)
        canvas.dot((x, y - 10.5), 5 + margin, colour)
    canvas.dot((x, y - 10.5), 1.9, theme.INK)


def _draw_spark(canvas: Canvas, x: float, y: float) -> None:
    canvas.dot((x, y), 8, "#6d4fc2")
    rays = [(math.tau * n / 8, 2 if n % 2 else 6.3) for n in range(8)]
    canvas.polygon(
        [(x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle, reach in rays],
        theme.INK,
    )


def _draw_key(canvas: Canvas, baseline: float, more_islets: int) -> None:
    _draw_pin(canvas, theme.LEFT + 6, baseline + 4)
    canvas.text(theme.LEFT + 17, baseline, "Last zone", 11)
    _draw_spark(canvas, 110, baseline - 4)
    canvas.text(122, baseline, "Modifier", 11)
    canvas.dot((186, baseline - 4), 2.5, _GOLD)
    canvas.text(193, baseline, "Found", 11)
    note = f"Islets not shown: {more_islets}" if more_islets else "At sea: intellect needed"
    canvas.text(theme.RIGHT, baseline, note, 11, align="right")
