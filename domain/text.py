"""Text that is safe to store and show, and lists shown a page at a time."""

import math
import re
import unicodedata

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Drops NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 cannot hold."""
    if text.isascii() and "\0" not in text:
        return text
    return unicodedata.normalize("NFC", _UNSTORABLE.sub("", text))  # macOS spells accents apart


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def nearest_page(wanted: int, items: int, page_size: int) -> tuple[int, int]:
    """Returns the nearest page that exists, from 0, and how many do. An empty list has one."""
    pages = max(1, math.ceil(items / page_size))
    return min(max(wanted, 0), pages - 1), pages
