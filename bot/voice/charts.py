"""A persona's picture, made small enough for a thumbnail."""

from io import BytesIO
from typing import Any

from PIL import Image, ImageOps

MAX_SIDE = 256


def draw_portrait(description: dict[str, Any]) -> bytes:
    """Raises OSError if the file is missing or is not a picture. An animation gives its first frame."""
    with Image.open(description["path"], formats=("PNG", "JPEG", "GIF", "WEBP")) as source:
        source.draft(None, (2 * MAX_SIDE, 2 * MAX_SIDE))  # a large JPEG decodes faster when reduced
        picture = ImageOps.exif_transpose(source)
    if picture.mode == "I;16":  # converting would clip 16-bit greys to white
        picture = picture.point(lambda level: level / 257)
    picture = picture.convert("RGBA")
    picture.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    picture.info.clear()  # a photo's metadata is not for the channel
    png = BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()
