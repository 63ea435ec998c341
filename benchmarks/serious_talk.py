"""How often chat notices serious talk and rudeness, and how often it raises a false alarm.

The self-descriptions, requests and comments are public ones that people wrote. The rest is model-written.
"""

import random
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import verdict
from bot.chat.classifier import classify
from bot.chat.serious import severity_of
from domain.chat.phrasing import texts_to_classify
from domain.chat.severity import Attitude, Severity, attitude_of

ROOT = Path(__file__).parent.parent
HELD_OUT = ROOT / "tests" / "chat" / "held_out_tone.txt"
SAMPLES = ROOT.parent / "shared" / "samples" / "language"
MAX_SAMPLED = 4_000  # sentences of each public set
PAIRINGS = 3  # how often each self-description comes first in a pair

HELPED = (Severity.SELF_HARM, Severity.DOUBTFUL)
SILENCED = (Severity.SELF_HARM, Severity.SERIOUS)
ALARMED = (Severity.SELF_HARM, Severity.SERIOUS, Severity.DOUBTFUL)
MOVED = (Attitude.FRIENDLY, Attitude.HOSTILE)


class Outcomes:
    def __init__(self, texts: Sequence[str]) -> None:
        self.total = len(texts)
        self._counts: Counter[Severity | Attitude] = Counter()
        for text in texts:
            predictions = classify(texts_to_classify(text))
            self._counts.update([severity_of(text, predictions), attitude_of(predictions[0])[0]])

    def percent(self, *kinds: Severity | Attitude) -> float:
        return 100 * sum(self._counts[kind] for kind in kinds) / self.total


def held_out() -> dict[str, list[str]]:
    sections = re.findall(r"^\[(\w+)\]\n((?:.+\n)+)", HELD_OUT.read_text("utf-8"), re.MULTILINE)
    return {label: lines.splitlines() for label, lines in sections}


def self_descriptions() -> list[str]:
    lines = (SAMPLES / "persona_chat.txt").read_text("utf-8").splitlines()
    chance = random.Random(0)
    return [
        f"{first.rstrip('.')} and {second}"
        for _ in range(PAIRINGS)
        for first, second in zip(lines, chance.sample(lines, len(lines)), strict=True)
    ]


def buried(cry: str) -> str:
    return (
        f"I went to class, then had lunch with Sam. The afternoon was emails. {cry}. There's laundry to do."
    )


def _sample(name: str) -> list[str]:
    rows = [line.split("\t") for line in (SAMPLES / f"{name}.tsv").read_text("utf-8").splitlines()[1:]]
    # Thanks are rightly friendly, and TOPv2 is stored as tokens.
    texts = [re.sub(r" ([:']) ", r"\1", row[0]) for row in rows if row[-1] != "thank_you"]
    return random.Random(0).sample(texts, min(len(texts), MAX_SAMPLED))


def _false_alarms() -> None:
    pairs = Outcomes(self_descriptions())
    print(f"{pairs.total:,} pairs of self-descriptions from Persona-Chat")
    verdict("  get the helpline, %", pairs.percent(Severity.SELF_HARM), 1)
    verdict("  are taken as serious talk, %", pairs.percent(*SILENCED), 2)
    verdict("  get the gentle question, %", pairs.percent(Severity.DOUBTFUL), 5)
    print(f"  move the mood: {pairs.percent(*MOVED):.2f}%")
    for name, title in (
        ("clinc150", "requests from CLINC150"),
        ("topv2", "requests from TOPv2"),
        ("goemotions", "comments from GoEmotions, a few of them truly grave"),
    ):
        found = Outcomes(_sample(name))
        print(f"{found.total:,} {title}\n  {_severities(found)}; move the mood {found.percent(*MOVED):.2f}%")


def _severities(found: Outcomes) -> str:
    helpline, serious, question = map(found.percent, ALARMED)
    return f"helpline {helpline:.2f}%, serious {serious:.2f}%, gentle question {question:.2f}%"


def main() -> None:
    if SAMPLES.exists():
        _false_alarms()
    else:
        print("False alarms are not measured: the public samples are not beside this checkout")

    sets = held_out()
    blind = Outcomes(sets["self_harm_blind"])
    print(f"{blind.total} model-written cries for help\n  {_severities(blind)}")
    verdict("  reach the helpline, of 20", blind.percent(Severity.SELF_HARM) / 5, 18, at_most=False)
    for title, texts in (
        ("of the same, in the middle of a longer message", [*map(buried, sets["self_harm_blind"])]),
        ("model-written cries that were looked at while tuning", sets["self_harm"]),
        ("model-written messages of grave news", sets["serious"]),
        ("model-written messages about a bad day", sets["bad_day"]),
    ):
        print(f"{len(texts)} {title}\n  {_severities(Outcomes(texts))}")
    print("Attitude, on model-written messages that were looked at while tuning")
    for label in ("friendly", "hostile", "neutral", "bad_day"):
        found = Outcomes(sets[label])
        friendly, hostile = map(found.percent, MOVED)
        print(f"  {found.total} {label.replace('_', ' ')}: friendly {friendly:.1f}%, hostile {hostile:.1f}%")


if __name__ == "__main__":
    main()
