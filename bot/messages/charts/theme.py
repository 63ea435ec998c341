"""The look that all charts share. A unit is about one pixel of the picture as Discord shows it."""

WIDTH = 400
LEFT = 16
RIGHT = WIDTH - LEFT
ACROSS = RIGHT - LEFT

SMALL = 12
BODY = 13.5
TITLE = 18
FIGURE = 26

# The card is darker than Discord's dark theme and has an edge, so it stands out on either theme.
CARD = "#181b23"
EDGE = "#414757"
PANEL = "#232733"
INK = "#f4f6fa"
TILE_INK = "#e1e6ef"
MUTED = "#aab2c3"
FAINT = "#7d8699"

# Blue against orange survives every common colour blindness; the greys differ in lightness.
BLUE = "#5cb8ff"
ORANGE = "#ff9440"
CATEGORIES = {"productive": BLUE, "neutral": "#788092", "distracting": ORANGE, "paused": "#434959"}
SCORE_ONLY = "#e6e1d3"

# One entry for each of the meter's bands: low, middle, high.
BAND_INKS = (ORANGE, INK, BLUE)
BAND_WASHES = ("#3d2b21", PANEL, "#1b344c")
BAND_TILES = ("#96470f", "#3b4152", "#17609f")


def band_of(meter: int, bands: list[int]) -> int:
    """An index into the band colours."""
    return sum(meter > limit for limit in bands)
