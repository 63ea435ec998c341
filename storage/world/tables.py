"""The world's tables. Those that a checkpoint copies hold the copies too."""

from storage.roles import Role

PERSONAL = {
    "world_earnings": Role.EXPORTED,
    "world_rests": Role.DERIVED,
    "checkpoints": Role.EXPORTED,
    "worlds": Role.EXPORTED,
    "explored_zones": Role.EXPORTED,
    "zone_modifiers": Role.EXPORTED,
    "discoveries": Role.EXPORTED,
}
