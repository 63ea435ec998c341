"""Turns a chart's stored description into a PNG."""

from importlib import import_module
from typing import Any

# Modules are named, not imported: only the worker process should pay for matplotlib and Pillow.
# An old version stays here for as long as an outbox may still hold one.
_MODULES = {
    ("battery", 1): "battery",
    ("campaign", 1): "campaign",
    ("habits", 1): "habits",
    ("week", 1): "week",
    ("world", 1): "world",
    ("day", 1): "day",
    ("history", 1): "history",
    ("mood", 1): "mood",
    ("mood_history", 1): "mood_history",
    ("portrait", 1): "portrait",
}


def render(description: dict[str, Any]) -> bytes:
    """Raises ValueError for an unknown kind or version. Draw one chart at a time in a process."""
    kind, version = description.get("kind"), description.get("version")
    for known, module in _MODULES.items():
        if known == (kind, version):
            png: bytes = import_module(f"{__package__}.{module}").draw(description)
            return png
    raise ValueError(f"There is no chart of kind {kind!r} and version {version!r}.")
