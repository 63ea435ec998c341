"""What becomes of a table in an export."""

from enum import Enum, auto


class Role(Enum):
    EXPORTED = auto()
    DERIVED = auto()  # can be worked out again from what is exported
    OPERATIONAL = auto()
