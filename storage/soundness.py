# TRANSITION: goes once its last importer has moved.
from storage.database import engine_for
from storage.errors import cannot_use as about
from storage.folder import DataFolder
from storage.integrity import Depth
from storage.migrate import Migration

__all__ = ["about", "examine_folder"]


def examine_folder(folder: DataFolder, depth: Depth) -> list[Migration]:
    return engine_for(folder).check(depth)
