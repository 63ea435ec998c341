"""Reads the operator's `personas.yaml`, and their `mood.yaml` laid over the built-in one.

`personas.yaml` has the form of WaifuCop's `waifucops.yaml`.
"""

import contextlib
import logging
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from bot.core.documents import LenientModel, Number, Text, read_yaml, validate
from domain.focus.days import Band, MeterRules
from domain.mood import Emotion, MoodEvent, MoodRules, Temper, Trait
from domain.refusal import Refusal
from domain.voice import BUILT_IN, Manner, Persona, Personas

log = logging.getLogger(__name__)

_Paths = Annotated[
    tuple[Text, ...], BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths)
]

_Effect = Annotated[Number, Field(ge=-1, le=1)]
_Baseline = dict[Trait, Annotated[Number, Field(ge=0, le=3)]]


class _Images(LenientModel):
    angry: _Paths = ()
    neutral: _Paths = ()
    happy: _Paths = ()


class _MoodThresholds(LenientModel):
    angry_max: int = Field(default=40, ge=0, le=100)
    neutral_max: int = Field(default=65, ge=0, le=100)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.angry_max > self.neutral_max:
            raise ValueError("must not have angry_max above neutral_max")
        return self


class _Modifiers(LenientModel):
    base_delta_multiplier: Number = Field(default=1, gt=0, le=10)
    streak_multiplier_cap: Number = Field(default=2, ge=1, le=10)
    harshness_bias: Number = Field(default=0, ge=-10, le=10)


class _PersonaEntry(LenientModel):
    id: Text = Field(min_length=1, max_length=80)
    name: Text = Field(min_length=1, max_length=80)
    personality: Text
    images: _Images = _Images()
    system_prompt_additions: Text = ""
    voice_style: Text | dict[Text, Annotated[Text, BeforeValidator(str)]] = ""
    voice_baseline: _Baseline = Field(default_factory=dict)
    mood_thresholds: _MoodThresholds = _MoodThresholds()
    scoring_modifiers: _Modifiers = _Modifiers()


class _PersonasFile(LenientModel):
    personas: list[_PersonaEntry] = Field(default_factory=list)
    active_persona: Text = ""


class _Strict(LenientModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt name would otherwise be passed over in silence


class _Temper(_Strict):
    share: Number = Field(ge=0.005, le=1)
    idle: Number = Field(ge=0.1, le=1)
    floor: Number = Field(default=0.1, ge=0, le=0.5)
    cascades_to: Emotion | None = None


class _Voice(_Strict):
    baseline: _Baseline
    effects: dict[Emotion, dict[Trait, _Effect]]


class _MoodFile(_Strict):
    emotions: dict[Emotion, _Temper]
    events: dict[MoodEvent, dict[Emotion, _Effect]]
    repeats: list[Annotated[Number, Field(ge=0, le=1)]] = Field(min_length=1, max_length=20)
    voice: _Voice


def load_personas(path: Path) -> Personas:
    if not path.exists():
        return BUILT_IN
    document = read_yaml(path)
    try:
        return _personas(validate(_PersonasFile, document), path.parent)
    except Refusal as refusal:
        raise Refusal(f"In {path}: {refusal}") from None


def load_mood_rules(path: Path | None = None) -> MoodRules:
    text = resources.files(__package__).joinpath("mood.yaml").read_text("utf-8")
    built_in = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))  # read at every start
    own = read_yaml(path) if path and path.exists() else {}
    try:
        file = validate(_MoodFile, _overlaid(built_in, own))
        if below := [emotion for emotion, temper in file.emotions.items() if temper.idle < temper.floor]:
            raise Refusal(f"emotions.{below[0]}.idle must not be under its floor.")
    except Refusal as refusal:
        raise Refusal(f"In {path}: {refusal}") from None
    tempers = {emotion: Temper(**temper.model_dump()) for emotion, temper in file.emotions.items()}
    return MoodRules(tempers, file.events, tuple(file.repeats), file.voice.baseline, file.voice.effects)


def _personas(file: _PersonasFile, folder: Path) -> Personas:
    own = {given.id.lower(): _persona(given, folder) for given in file.personas}
    if len(own) < len(file.personas):
        raise Refusal("two personas have the same id.")
    by_id = {**BUILT_IN.by_id, **own}
    active = file.active_persona.lower() or BUILT_IN.active
    if active not in by_id:
        raise Refusal(f"active_persona must be one of {', '.join(by_id)}.")
    return Personas(by_id, active)


def _persona(given: _PersonaEntry, folder: Path) -> Persona:
    style = harshness = given.voice_style
    if isinstance(style, dict):
        harshness = style.get("harshness", "")
        style = ", ".join(f"{name}: {how}" for name, how in style.items())
    modifiers, thresholds = given.scoring_modifiers, given.mood_thresholds
    return Persona(
        given.id.lower(),
        given.name,
        given.personality,
        next((manner for manner in Manner if manner in str(harshness).lower()), Manner.BALANCED),
        MeterRules(
            modifiers.base_delta_multiplier,
            modifiers.streak_multiplier_cap,
            modifiers.harshness_bias,
            thresholds.angry_max,
            thresholds.neutral_max,
        ),
        {band: _existing_files(getattr(given.images, band), folder) for band in Band},
        given.voice_baseline,
        "\n".join(filter(None, [given.system_prompt_additions, style and f"Style: {style}"])),
    )


def _existing_files(names: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    found = []
    for name in names:
        with contextlib.suppress(OSError, RuntimeError):  # too long a name, or an unknown ~user
            if (path := folder / Path(name.replace("\\", "/")).expanduser()).is_file():
                found.append(str(path))
                continue
        log.warning("The persona picture %s does not exist; messages go without it", folder / name)
    return tuple(found)


def _overlaid(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return base if own is None else own
    changes = {str(name).lower(): value for name, value in own.items()}
    return base | {name: _overlaid(base.get(name), value) for name, value in changes.items()}
