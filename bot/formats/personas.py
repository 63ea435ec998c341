"""The operator's `personas.yaml`, which has the form of WaifuCop's `waifucops.yaml`."""

import contextlib
import logging
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from bot.formats.documents import Lenient, Number, Text, checked
from bot.formats.mood_rules import Baseline
from bot.formats.yaml_files import read_yaml
from domain.focus.meter import Band, MeterRules
from domain.personas import BUILT_IN, Manner, Persona, Personas
from domain.refusal import Refusal

log = logging.getLogger(__name__)

_Paths = Annotated[
    tuple[Text, ...], BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths)
]


class _Images(Lenient):
    angry: _Paths = ()
    neutral: _Paths = ()
    happy: _Paths = ()


class _Thresholds(Lenient):
    angry_max: int = Field(default=40, ge=0, le=100)
    neutral_max: int = Field(default=65, ge=0, le=100)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.angry_max > self.neutral_max:
            raise ValueError("must not have angry_max above neutral_max")
        return self


class _Modifiers(Lenient):
    base_delta_multiplier: Number = Field(default=1, gt=0, le=10)
    streak_multiplier_cap: Number = Field(default=2, ge=1, le=10)
    harshness_bias: Number = Field(default=0, ge=-10, le=10)


class _Persona(Lenient):
    id: Text = Field(min_length=1, max_length=80)
    name: Text = Field(min_length=1, max_length=80)
    personality: Text
    images: _Images = _Images()
    system_prompt_additions: Text = ""
    voice_style: Text | dict[Text, Annotated[Text, BeforeValidator(str)]] = ""
    voice_baseline: Baseline = Field(default_factory=dict)
    mood_thresholds: _Thresholds = _Thresholds()
    scoring_modifiers: _Modifiers = _Modifiers()


class _File(Lenient):
    personas: list[_Persona] = Field(default_factory=list)
    active_persona: Text = ""


def load_personas(path: Path) -> Personas:
    if not path.exists():
        return BUILT_IN
    document = read_yaml(path)
    try:
        return _personas(checked(_File, document), path.parent)
    except Refusal as refusal:
        raise Refusal(f"In {path}: {refusal}") from None


def _personas(file: _File, folder: Path) -> Personas:
    own = {given.id.lower(): _persona(given, folder) for given in file.personas}
    if len(own) < len(file.personas):
        raise Refusal("two personas have the same id.")
    by_id = {**BUILT_IN.by_id, **own}
    active = file.active_persona.lower() or BUILT_IN.active
    if active not in by_id:
        raise Refusal(f"active_persona must be one of {', '.join(by_id)}.")
    return Personas(by_id, active)


def _persona(given: _Persona, folder: Path) -> Persona:
    style = given.voice_style
    harshness = str(style.get("harshness", "") if isinstance(style, dict) else style).lower()
    described = (
        ", ".join(f"{name}: {how}" for name, how in style.items()) if isinstance(style, dict) else style
    )
    modifiers, thresholds = given.scoring_modifiers, given.mood_thresholds
    return Persona(
        given.id.lower(),
        given.name,
        given.personality,
        next((manner for manner in Manner if manner in harshness), Manner.BALANCED),
        MeterRules(
            modifiers.base_delta_multiplier,
            modifiers.streak_multiplier_cap,
            modifiers.harshness_bias,
            thresholds.angry_max,
            thresholds.neutral_max,
        ),
        {band: _present(getattr(given.images, band), folder) for band in Band},
        given.voice_baseline,
        "\n".join(filter(None, [given.system_prompt_additions, described and f"Style: {described}"])),
    )


def _present(names: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    found = []
    for name in names:
        with contextlib.suppress(OSError, RuntimeError):  # too long a name, or an unknown ~user
            if (path := folder / Path(name.replace("\\", "/")).expanduser()).is_file():
                found.append(str(path))
                continue
        log.warning("The persona picture %s does not exist; messages go without it", folder / name)
    return tuple(found)
