# TRANSITION: goes once its last importer has moved.
from storage.database import engine_for
from storage.folder import DataFolder


def insist_on_sqlite(folder: DataFolder) -> None:
    engine_for(folder).require_backend()
