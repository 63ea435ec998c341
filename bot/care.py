# TRANSITION: goes once its last importer has moved.
from bot.core.maintenance import Maintenance as Caretaker

__all__ = ["Caretaker"]
