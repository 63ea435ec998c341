"""The mood's figures: the built-in file, with the operator's `mood.yaml` laid over it."""

from importlib import resources
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import ConfigDict, Field

from bot.formats.documents import Lenient, Number, checked
from bot.formats.yaml_files import read_yaml
from domain.mood.model import Emotion, Event, MoodRules, Temper, Trait
from domain.refusal import Refusal

_Effect = Annotated[Number, Field(ge=-1, le=1)]
Baseline = dict[Trait, Annotated[Number, Field(ge=0, le=3)]]


class _Strict(Lenient):
    model_config = ConfigDict(extra="forbid")  # a misspelt name would otherwise be passed over in silence


class _Temper(_Strict):
    share: Number = Field(ge=0.005, le=1)
    idle: Number = Field(ge=0.1, le=1)
    floor: Number = Field(default=0.1, ge=0, le=0.5)
    cascades_to: Emotion | None = None


class _Voice(_Strict):
    baseline: Baseline
    effects: dict[Emotion, dict[Trait, _Effect]]


class _File(_Strict):
    emotions: dict[Emotion, _Temper]
    events: dict[Event, dict[Emotion, _Effect]]
    repeats: list[Annotated[Number, Field(ge=0, le=1)]] = Field(min_length=1, max_length=20)
    voice: _Voice


def load_mood_rules(path: Path | None = None) -> MoodRules:
    text = resources.files(__package__).joinpath("mood.yaml").read_text("utf-8")
    built_in = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))  # read at every start
    own = read_yaml(path) if path and path.exists() else {}
    try:
        file = checked(_File, _overlaid(built_in, own))
        if below := [emotion for emotion, temper in file.emotions.items() if temper.idle < temper.floor]:
            raise Refusal(f"emotions.{below[0]}.idle must not be under its floor.")
    except Refusal as refusal:
        raise Refusal(f"In {path}: {refusal}") from None
    tempers = {emotion: Temper(**temper.model_dump()) for emotion, temper in file.emotions.items()}
    return MoodRules(tempers, file.events, tuple(file.repeats), file.voice.baseline, file.voice.effects)


def _overlaid(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return base if own is None else own
    changes = {str(name).lower(): value for name, value in own.items()}
    return base | {name: _overlaid(base.get(name), value) for name, value in changes.items()}
