"""The zones that every world has, and what can be found in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from domain.mood.model import Emotion

ISLET_COMPLEXITY = 100


class Effect(StrEnum):
    MORE = auto()  # one more find
    DOUBLE = auto()  # twice the finds
    SECRET = auto()  # also the find that otherwise comes last
    DRIFT = auto()  # also a find from further on, even from beyond reach


@dataclass(frozen=True)
class Weather:
    """The modifier that an emotion brings."""

    type: str
    effect: Effect


@dataclass(frozen=True)
class Zone:
    name: str
    complexity: int
    emotion: Emotion | None  # None for an islet, which is a zone from another program
    arrival: str
    landmark: str = ""


@dataclass(frozen=True)
class Lore:
    category: str
    name: str
    text: str
    zone: str  # empty for what washes up on any islet


@dataclass(frozen=True)
class Atlas:
    name: str
    zones: tuple[Zone, ...]  # along the path, by rising complexity
    weather: Mapping[Emotion, Weather]
    islet_arrival: str

    def zone(self, name: str) -> Zone:
        known = (zone for zone in self.zones if zone.name == name)
        return next(known, Zone(name, ISLET_COMPLEXITY, None, self.islet_arrival))
