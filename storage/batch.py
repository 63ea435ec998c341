# TRANSITION: goes once its last importer has moved.
from storage.sqlite_engine import read_snapshot

__all__ = ["read_snapshot"]
