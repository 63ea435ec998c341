"""Lists that are shown a page at a time."""

import math


def nearest_page(wanted: int, items: int, page_size: int) -> tuple[int, int]:
    """The nearest page that exists, from 0, and how many do. An empty list has one."""
    pages = max(1, math.ceil(items / page_size))
    return min(max(wanted, 0), pages - 1), pages
