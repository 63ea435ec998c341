"""The kind of activity of each app and site in the category table."""

import functools
from importlib import resources

import yaml

from bot.formats.category_table import listed, read_entries
from domain.rooms.stays import ROOM_TIME


def runs_by_file() -> dict[str, dict[str, str]]:
    """For each file of the table, the labels that begin a run, with its kind."""
    text = (resources.files("bot.formats") / "workloads.yaml").read_text(encoding="utf-8")
    return {
        file: {label: kind for kind, labels in kinds.items() for label in listed(labels)}
        for file, kinds in yaml.safe_load(text).items()
    }


@functools.cache
def kinds_by_label() -> dict[str, str]:
    kinds = {ROOM_TIME.label: "study"}
    for file, runs in runs_by_file().items():  # a later file has the last word
        kind = ""
        for entry, _ in read_entries(file):
            kind = kinds[entry.label] = runs.get(entry.label, kind)
    return kinds
