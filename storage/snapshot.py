# TRANSITION: goes once its last importer has moved.
from storage.backups import Progress
from storage.backups import no_progress as quietly

__all__ = ["Progress", "quietly"]
