from dataclasses import dataclass


@dataclass(frozen=True)
class Caps:
    """How many of each a member may have."""

    memories: int = 10_000
    discoveries: int = 500
    explored_zones: int = 50
    modifiers: int = 50
    checkpoints: int = 10
