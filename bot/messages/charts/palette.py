"""Saves a chart with a palette, which takes less than half the bytes of full colour."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_PALETTE_SIZE = 256


def palette_png(rgba: NDArray[np.uint8]) -> bytes:
    """Unlike Pillow's quantiser, this keeps flat areas their exact colour and the corners clear."""
    rows, columns, _ = rgba.shape
    pixels = rgba.view(np.uint32).ravel()
    # A chart is mostly long runs of one colour, so working on runs is several times quicker.
    run_starts = np.concatenate(([0], np.flatnonzero(pixels[1:] != pixels[:-1]) + 1))
    run_lengths = np.diff(run_starts, append=pixels.size)
    runs = pixels[run_starts]
    colours = np.unique(runs)
    colour_of_run = np.searchsorted(colours, runs)
    palette, entry_of_colour = _choose(
        colours.view(np.uint8).reshape(-1, 4), np.bincount(colour_of_run, weights=run_lengths)
    )
    entries = np.repeat(entry_of_colour[colour_of_run], run_lengths)
    picture = Image.frombytes("P", (columns, rows), entries.tobytes())
    picture.putpalette(palette, "RGBA")
    png = BytesIO()
    picture.save(png, "PNG", compress_level=4)  # half the time of the default, for a twentieth more bytes
    return png.getvalue()


def _choose(colours: NDArray[np.uint8], areas: NDArray[np.generic]) -> tuple[bytes, NDArray[np.uint8]]:
    """Keeps adding the colour that is worst served so far. Gives the palette and each colour's entry."""
    channels = np.ascontiguousarray(colours.T, dtype=np.float64)
    weights = areas.astype(np.float64)
    errors = np.full(len(colours), 4.0 * 256**2)
    entry_of_colour = np.zeros(len(colours), np.uint8)
    chosen: list[int] = []
    while len(chosen) < _PALETTE_SIZE and errors.any():
        worst = int(np.argmax(errors * weights))
        distances = ((channels - channels[:, worst, None]) ** 2).sum(axis=0)
        entry_of_colour[distances < errors] = len(chosen)
        errors = np.minimum(errors, distances)
        chosen.append(worst)
    return colours[chosen].tobytes(), entry_of_colour
