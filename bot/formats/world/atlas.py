"""Reads the zones and their lore, each at first use. Chat needs only the zones."""

from functools import cache
from importlib import resources
from typing import Any

import yaml

from domain.mood.model import Emotion
from domain.world.atlas import Atlas, Effect, Lore, Weather, Zone

_ISLETS = "any islet"


def _read(name: str) -> Any:
    text = resources.files(__package__).joinpath(name).read_text("utf-8")
    return yaml.load(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)


@cache
def built_in_atlas() -> Atlas:
    file = _read("zones.yaml")
    return Atlas(
        file["name"],
        tuple(Zone(**zone | {"emotion": Emotion(zone["emotion"])}) for zone in file["zones"]),
        {
            Emotion(tag): Weather(each["type"], Effect(each["effect"]))
            for tag, each in file["weather"].items()
        },
        file["islet_arrival"],
    )


@cache
def built_in_lore() -> tuple[Lore, ...]:
    return tuple(
        Lore(category, name, text, "" if zone == _ISLETS else zone)
        for zone, pieces in _read("lore.yaml").items()
        for heading, text in pieces.items()
        for category, name in [heading.split(" / ")]
    )
