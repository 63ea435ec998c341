"""The small drawings on the world's map. Each is some 30 units wide and stands on its origin."""

from bot.messages.charts.canvas import Canvas

_WHITE, _RED, _WOOD, _DARK, _STONE = "#f6f1e3", "#d9604c", "#6b4a32", "#232733", "#a9b0bd"
_LEAF, _PINE, _GOLD = "#9fd06f", "#1f5138", "#ffd76b"

# A landmark's ground, and its shapes from back to front: a dot is x, y and radius, and the rest are corners.
_DRAWINGS: dict[str, tuple[str, list[tuple[str, tuple[float, ...]]]]] = {
    "boat": ("#5d9460", [
        (_WOOD, (-15, -6, 15, -6, 9, 1, -10, 1)), (_WHITE, (1, -28, 13, -8, 1, -8)),
        (_RED, (-1, -23, -1, -8, -11, -8)),
    ]),
    "letter": ("#689a58", [
        (_WHITE, (-13, -19, 13, -19, 13, 0, -13, 0)), ("#d8cdb2", (-13, -19, 13, -19, 0, -7)),
        (_RED, (0, -8, 3)),
    ]),
    "hourglass": ("#c2a566", [
        (_WHITE, (-8, -23, 8, -23, 1, -12, 8, -1, -8, -1, -1, -12)), ("#e0902f", (0, -8, 6, -2, -6, -2)),
        ("#e0902f", (-4, -18, 4, -18, 0, -12)), (_WOOD, (-10, -26, 10, -26, 10, -23, -10, -23)),
        (_WOOD, (-10, -2, 10, -2, 10, 1, -10, 1)),
    ]),
    "reeds": ("#4c7d6a", [
        ("#7fc0d6", (-17, -1, -9, -5, 10, -5, 18, -1, 8, 2, -8, 2)), (_LEAF, (-8, -1, -10, -19, -5, -1)),
        (_LEAF, (-1, -1, 0, -25, 2, -1)), (_LEAF, (6, -1, 11, -17, 9, -1)),
        (_WOOD, (-2, -27, 2, -27, 2, -17, -2, -17)),
        (_WOOD, (-12, -21, -8, -22, -7, -13, -11, -12)),
    ]),
    "columns": ("#6a8f6a", [
        (_DARK, (-11, -16, 11, -16, 11, -2, -11, -2)), (_WHITE, (-15, -16, 0, -26, 15, -16)),
        *((_WHITE, (x, -16, x + 4, -16, x + 4, -2, x, -2)) for x in (-12, -5.3, 1.3, 8)),
        (_STONE, (-15, -3, 15, -3, 15, 1, -15, 1)),
    ]),
    "tent": ("#8b9a55", [
        (_WHITE, (-19, 0, -9, -21, 1, 0)), (_RED, (-13, 0, -9, -21, -5, 0)),
        (_RED, (-1, 0, 9, -21, 19, 0)), (_WHITE, (5, 0, 9, -21, 13, 0)),
    ]),
    "tree": ("#579a5c", [
        (_WOOD, (-2, -12, 2, -12, 3, 1, -3, 1)), (_LEAF, (-7, -15, 7)), (_LEAF, (7, -15, 7)),
        (_LEAF, (0, -21, 8)),
        *(("#ffe9ef", (x, y, 1.8)) for x, y in ((-8, -15), (1, -23), (7, -14), (-1, -15))),
    ]),
    "peak": ("#9fb4c0", [
        ("#566379", (0, 0, 10, -18, 21, 0)), ("#68768d", (-19, 0, -3, -29, 13, 0)),
        (_WHITE, (-3, -29, 3.5, -17, -1, -20, -4, -15, -6, -19, -9.5, -17)),
    ]),
    "wheel": ("#83866f", [
        *((_STONE, (x, y, r)) for x, y, r in ((13, -27, 2.5), (17, -30, 1.8))),
        ("#a8523f", (-15, 0, -15, -17, -7, -11, -7, -17, 1, -11, 1, -17, 8, -11, 8, -24, 13, -24, 14, 0)),
        *((_GOLD, (x, -7, x + 4, -7, x + 4, -3, x, -3)) for x in (-11, -3, 5)),
    ]),
    "cave": ("#66788a", [
        (_STONE, (-18, 0, -13, -14, -4, -22, 7, -20, 15, -11, 18, 0)),
        (_DARK, (-8, 0, -6, -10, 0, -14, 6, -10, 8, 0)),
        (_GOLD, (-2, -6, 1)), (_GOLD, (2, -6, 1)),
    ]),
    "pines": ("#4a8a58", [
        (_PINE, (-19, -2, -11, -21, -3, -2)), (_PINE, (3, -2, 11, -23, 19, -2)),
        ("#2b6b48", (-9, 1, 0, -29, 9, 1)),
    ]),
    "lighthouse": ("#72946f", [
        ("#ffd76b70", (0, -25, -34, -26, -31, -12)), (_WHITE, (-7, 1, -4, -22, 4, -22, 7, 1)),
        (_RED, (-5.9, -7, -5.1, -14, 5.1, -14, 5.9, -7)), (_GOLD, (0, -25, 3.6)),
        (_RED, (-5, -27, 0, -33, 5, -27)),
    ]),
}  # fmt: skip


def ground_of(landmark: str) -> str:
    return _DRAWINGS[landmark][0]


def draw_landmark(canvas: Canvas, landmark: str, x: float, y: float) -> None:
    for colour, figures in _DRAWINGS[landmark][1]:
        if len(figures) == 3:
            canvas.dot((x + figures[0], y + figures[1]), figures[2], colour)
        else:
            corners = zip(figures[::2], figures[1::2], strict=True)
            canvas.polygon([(x + dx, y + dy) for dx, dy in corners], colour)
