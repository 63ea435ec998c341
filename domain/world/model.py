"""A member's world: its zones, what earns points, and what exploring yields."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import zip_longest
from typing import Any

from domain.focus.intervals import Interval
from domain.focus.spans import Break, BreakKind
from domain.mood import Emotion, Levels, Mood
from domain.time import HOUR, MINUTE, QUARTER

ISLET_COMPLEXITY = 100


AT_FIRST = 100
FIRST_EXPLORATIONS = 3
REACH = 15
SENSES_A_FIND = 10
GOOD_RUN = 3
SHORTEST_BREAK = 3 * MINUTE
SHORTEST_ABSENCE = 10 * MINUTE
_RESTFUL = (BreakKind.PAUSE, BreakKind.SPRINT_BREAK)


PRESENT = 0  # in place of a checkpoint's time
INSIGHT = "insight"

Extra = Mapping[str, Any]  # what another program knew besides


STRONG = 0.65
LASTS = 6 * HOUR
RENEWED_AFTER = HOUR  # so that a lasting mood costs a write an hour, and not one a message


# -- The zones that every world has, and what can be found in them.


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


# -- What focused hours, breaks and conversations earn.


@dataclass(frozen=True)
class Earnings:
    """The most that a member's history has ever come to.

    These only rise. So whatever is rescored, undone or imported again is neither taken back nor paid twice.
    """

    hours: int = 0
    rests: int = 0
    talks: int = 0
    talked_on: str = ""  # an ISO date

    def at_least(self, other: "Earnings") -> "Earnings":
        return Earnings(
            max(self.hours, other.hours),
            max(self.rests, other.rests),
            max(self.talks, other.talks),
            max(self.talked_on, other.talked_on),
        )


@dataclass(frozen=True)
class Standing:
    earnings: Earnings
    focused: int  # in all, as it is scored now
    spent: int = 0
    brought_intellect: int = 0
    brought_senses: int = 0

    @property
    def intellect(self) -> int:
        return AT_FIRST + self.brought_intellect + self.earnings.hours + self.earnings.talks

    @property
    def senses(self) -> int:
        return AT_FIRST + self.brought_senses + self.earnings.rests

    @property
    def explorations(self) -> int:
        return max(0, FIRST_EXPLORATIONS + self.earnings.hours + self.earnings.talks - self.spent)

    @property
    def finds(self) -> int:
        """In one exploration, before modifiers."""
        return 1 + (self.senses - AT_FIRST) // SENSES_A_FIND

    @property
    def to_next_hour(self) -> int:
        """More than an hour where time that was paid for has since been rescored away."""
        return (self.earnings.hours + 1) * HOUR - self.focused

    def reaches(self, complexity: int) -> bool:
        return complexity <= self.intellect + REACH


def rests_in(intervals: Iterable[Interval], breaks: Sequence[Break], now: int) -> int:
    """A day's breaks that followed a good run. Each needs a new run."""
    begun = [
        taken.start
        for taken in breaks
        if taken.kind in _RESTFUL and min(taken.end, now) - taken.start >= SHORTEST_BREAK
    ]
    scored = [interval for interval in intervals if interval.score]
    rests = run = 0
    for interval, following in zip_longest(scored, scored[1:]):
        run = run + 1 if (interval.score or 0) > 5 else 0
        if run >= GOOD_RUN and (
            any(interval.end - QUARTER // 2 <= start < interval.end + QUARTER for start in begun)
            or (following is not None and _away_between(interval, following))
        ):
            rests, run = rests + 1, 0
    return rests


def _away_between(first: Interval, second: Interval) -> bool:
    # A score that came from another program has no active time.
    idle = sum(QUARTER - interval.counted for interval in (first, second) if interval.counted)
    return second.start - first.end + idle >= SHORTEST_ABSENCE


# -- A member's world: what they have explored and found, and what lies on its zones.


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


# -- What an exploration yields. Nothing is left to chance, so a checkpoint cannot be used to roll again.


@dataclass(frozen=True)
class Survey:
    """A member's world as it stands."""

    atlas: Atlas
    world: World
    standing: Standing
    explored: Sequence[Explored]
    modifiers: Sequence[Modifier]
    lore: Sequence[Lore]
    hidden: Sequence[Lore]  # not found yet, in the order of finding

    @property
    def islets(self) -> list[Zone]:
        return [zone for each in self.explored if not (zone := self.atlas.zone(each.zone)).emotion]

    @property
    def zones(self) -> list[Zone]:
        return [*self.atlas.zones, *self.islets]

    @property
    def promising(self) -> list[Zone]:
        """Those within reach that still hide something."""
        return [zone for zone in self.zones if self.standing.reaches(zone.complexity) and self.left_in(zone)]

    @property
    def next_to_rise(self) -> Zone | None:
        return next((zone for zone in self.atlas.zones if not self.standing.reaches(zone.complexity)), None)

    def has_explored(self, zone: Zone) -> bool:
        return any(each.zone == zone.name for each in self.explored)

    def left_in(self, zone: Zone) -> list[Lore]:
        return _of(zone, self.hidden)

    def progress(self, zone: Zone) -> tuple[int, int]:
        """How many finds were made there, and how many there are."""
        total = len(_of(zone, self.lore))
        return total - len(self.left_in(zone)), total

    def modifiers_on(self, zone: Zone) -> list[Modifier]:
        return [modifier for modifier in self.modifiers if modifier.zone == zone.name]


def effect_of(modifier: Modifier) -> Effect:
    """One from another program gives one more find, whatever it did there."""
    return Effect(modifier.effect) if modifier.effect in tuple(Effect) else Effect.MORE


def finds(survey: Survey, zone: Zone) -> tuple[list[Lore], list[Lore]]:
    """What the member's senses find, and what the zone's modifiers add."""
    left, usual = survey.left_in(zone), survey.standing.finds
    effects = {effect_of(modifier) for modifier in survey.modifiers_on(zone)}
    more = usual * (Effect.DOUBLE in effects) + (Effect.MORE in effects)
    added = left[usual : usual + more]
    if Effect.SECRET in effects:
        added += left[usual + more :][-1:]
    if Effect.DRIFT in effects:
        further = (other for other in survey.atlas.zones if other.complexity > zone.complexity)
        added += [lore for other in further for lore in survey.left_in(other)][:1]
    return left[:usual], added


def _of(zone: Zone, lore: Sequence[Lore]) -> list[Lore]:
    return [piece for piece in lore if piece.zone == (zone.name if zone.emotion else "")]


# -- Strong emotions put modifiers on the zones that have their tag.


def strong(emotions: Levels) -> list[Emotion]:
    return sorted((emotion for emotion in Emotion if emotions[emotion] > STRONG), key=lambda e: -emotions[e])


def last_emotion(emotions: Levels) -> LastEmotion:
    first, second, *_ = sorted(Emotion, key=lambda emotion: -emotions[emotion])
    return LastEmotion(
        first.value, round(10 * emotions[first], 1), round(emotions[first] - emotions[second], 2)
    )


def brought_by(
    emotions: Levels, atlas: Atlas, lying: Sequence[Modifier], cap: int, now: int
) -> tuple[list[Modifier], list[Modifier]]:
    """The new modifiers that fit under the cap, strongest first, and those that are due for renewal."""
    expiries = {(modifier.zone, modifier.type): modifier.expires_at for modifier in lying}
    new, renewed = [], []
    for emotion in strong(emotions):
        weather = atlas.weather[emotion]
        for zone in (zone for zone in atlas.zones if zone.emotion is emotion):
            modifier = Modifier(zone.name, weather.type, weather.effect.value, now + LASTS)
            if (zone.name, weather.type) not in expiries:
                new.append(modifier)
            elif modifier.expires_at - expiries[zone.name, weather.type] >= RENEWED_AFTER:
                renewed.append(modifier)
    return new[: max(0, cap - len(lying))], renewed
