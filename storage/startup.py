# TRANSITION: goes once its last importer has moved.
from storage.engine import Recovery

__all__ = ["Recovery"]
