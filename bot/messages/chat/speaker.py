"""All that decides how one message sounds."""

from dataclasses import dataclass

from domain.mood.model import Emotion
from domain.mood.voice import Delivery
from domain.personas import Persona


@dataclass(frozen=True)
class Speaker:
    delivery: Delivery
    persona: Persona
    seed: str  # the same seed and speaker give the same words
    nickname: str = ""
    feeling: Emotion | None = None  # the strongest emotion, where one stands out
    may_remark: bool = False  # may say something self-aware about that feeling
    plain: bool = False  # the member turned the moody voice off
    serious: bool = False  # within six hours of serious talk: no sarcasm, jokes, emoji or remarks
    welcome: bool = False  # the first reply after an absence
    tender: bool = False  # they have just told of something hard
    just_talk: bool = False  # nothing about meters, scores or tracking
    recent: tuple[str, ...] = ()  # ids of the lines used lately, newest first


@dataclass(frozen=True)
class Said:
    text: str
    lines: tuple[str, ...] = ()  # ids of the lines in it
    remarked: bool = False
