"""A member's world: what they have explored and found, and what lies on its zones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from domain.mood.model import Mood
from domain.world.earning import Earnings

PRESENT = 0  # in place of a checkpoint's time
INSIGHT = "insight"

Extra = Mapping[str, Any]  # what another program knew besides


@dataclass(frozen=True)
class LastEmotion:
    name: str
    intensity: float  # from 0 to 10
    dominance: float  # its lead over the next strongest, from 0 to 1


@dataclass(frozen=True)
class World:
    brought_intellect: int = 0  # from another program
    brought_senses: int = 0
    last_zone: str = ""
    last_emotion: LastEmotion | None = None
    extra: Extra = field(default_factory=dict)


@dataclass(frozen=True)
class Explored:
    zone: str
    visits: int = 0  # none for a zone that was explored in another program
    extra: Extra = field(default_factory=dict)


@dataclass(frozen=True)
class Modifier:
    zone: str
    type: str
    effect: str  # an Effect, or whatever another program called it
    expires_at: int
    extra: Extra = field(default_factory=dict)


@dataclass(frozen=True)
class Discovery:
    category: str
    name: str
    text: str
    zone: str
    found_at: int
    withdrawn_at: int = 0
    extra: Extra = field(default_factory=dict)


@dataclass(frozen=True)
class Checkpoint:
    at: int
    name: str  # empty for one that a restore saved
    mood: Mood
    earnings: Earnings  # only to tell what was earned since
