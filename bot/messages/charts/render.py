"""Turns a chart's stored description into a PNG."""

from importlib import import_module
from typing import Any

# Each kind's module is named, not imported: only the worker process should pay for matplotlib and Pillow.
# An outbox outlives an upgrade, so a chart that gets a new version must still draw the old one.
_KINDS = (
    "battery", "campaign", "day", "habits", "history", "mood", "mood_history", "portrait", "week", "world",
)  # fmt: skip
_VERSION = 1


def render(description: dict[str, Any]) -> bytes:
    """Raises ValueError for an unknown kind or version. Draw one chart at a time in a process."""
    kind, version = description.get("kind"), description.get("version")
    if kind not in _KINDS or version != _VERSION:
        raise ValueError(f"There is no chart of kind {kind!r} and version {version!r}.")
    png: bytes = import_module(f"{__package__}.{kind}").draw(description)
    return png
