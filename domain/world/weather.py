"""Strong emotions put modifiers on the zones that have their tag."""

from collections.abc import Sequence

from domain.mood.model import Emotion, Levels
from domain.time import HOUR
from domain.world.atlas import Atlas
from domain.world.model import LastEmotion, Modifier

STRONG = 0.65
LASTS = 6 * HOUR
RENEWED_AFTER = HOUR  # so that a lasting mood costs a write an hour, and not one a message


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
