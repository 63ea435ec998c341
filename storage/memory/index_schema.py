# TRANSITION: goes once its last importer has moved.
from storage.registry import discard_derived as discard

__all__ = ["discard"]
