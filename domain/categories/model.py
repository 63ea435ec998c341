"""What goes into classifying a window, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Category(StrEnum):
    PRODUCTIVE = "productive"
    NEUTRAL = "neutral"
    DISTRACTING = "distracting"
    PRIVATE = "private"


@dataclass(frozen=True)
class Rule:
    """A member's own rule. The pattern is plain text with optional `*` wildcards."""

    pattern: str
    category: Category


class Verdict(NamedTuple):
    category: Category  # PRIVATE: the title and the address must not be stored
    label: str  # the app or site, never any part of a title
    known: bool  # False when nothing matched; a rule on the label then matches this window
    call: bool  # a call is in front, so an idle keyboard does not mean away
    locked: bool  # a lock screen or a screen saver
