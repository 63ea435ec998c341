# TRANSITION: goes once its last importer has moved.
from bot.cli.maintenance import existing_database, target_file

__all__ = ["existing_database", "target_file"]
