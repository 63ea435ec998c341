# TRANSITION: goes once its last importer has moved.
from storage.facts import RESTORED_AT

__all__ = ["RESTORED_AT"]
