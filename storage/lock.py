# TRANSITION: goes once its last importer has moved.
from storage.errors import AlreadyRunning, ShardTaken
from storage.folder import instance_lock, is_running

__all__ = ["AlreadyRunning", "ShardTaken", "instance_lock", "is_running"]
