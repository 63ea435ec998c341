# TRANSITION: goes once its last importer has moved.
from storage.session import check_numbers, parsed, readable

__all__ = ["check_numbers", "parsed", "readable"]
