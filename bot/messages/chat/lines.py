"""The lines in wording/, and which of them a speaker could say.

A file maps a part ("greeting", "greeting close") to groups of lines. A group's key lists the tags
that a speaker must have to say them, or is "any"; its file adds one more tag.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import yaml

_FOLDER = Path(__file__).with_name("wording")
_TAG_OF_FILE = {"shared": "lively", "moods": "lively", "everyday": "any"}  # any other file's tag is its name
# Found rather than tagged, so that a new line cannot forget that some members only want to talk.
_ABOUT_TRACKING = re.compile(r"meter|scor(?:e|ing)|focus|track|quarter|streak", re.IGNORECASE)


class Line(NamedTuple):
    id: str  # of the words, so that editing a file does not confuse what was said lately
    text: str
    needs: frozenset[str]


@cache
def all_lines() -> dict[str, list[Line]]:
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # reads strings only, so "No" stays a word
    parts: dict[str, list[Line]] = defaultdict(list)
    for path in sorted(_FOLDER.glob("*.yaml")):
        for part, groups in yaml.load(path.read_bytes(), loader).items():
            for tags, texts in groups.items():
                needs = frozenset({*tags.split(), _TAG_OF_FILE.get(path.stem, path.stem)} - {"any"})
                parts[part] += (_line(text, needs) for text in texts)
    return dict(parts)


def _line(text: str, needs: frozenset[str]) -> Line:
    tracking = _ABOUT_TRACKING.search(text)
    return Line(f"{crc32(text.encode()):08x}", text, needs | {"tracked"} if tracking else needs)


@cache
def ids_only_in(situations: frozenset[str]) -> frozenset[str]:
    """The lines that show that a reply was to one of these."""
    inside: set[str] = set()
    outside: set[str] = set()
    for part, lines in all_lines().items():
        (inside if part.partition(" ")[0] in situations else outside).update(line.id for line in lines)
    return frozenset(inside - outside)


@lru_cache(maxsize=2048)
def sayable(part: str, tags: frozenset[str]) -> tuple[Line, ...]:
    """A lively speaker with no lines of its own for a part says the plain ones."""
    lines = all_lines().get(part, ())
    fitting = tuple(line for line in lines if line.needs <= tags)
    if fitting or "quiet" in tags or part.endswith(" close"):
        return fitting
    return sayable(part, tags | {"quiet", "plain"})
