"""What an exploration yields. Nothing is left to chance, so a checkpoint cannot be used to roll again."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.world.atlas import Atlas, Effect, Lore, Zone
from domain.world.earning import Standing
from domain.world.model import Explored, Modifier, World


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
