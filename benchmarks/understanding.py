"""How often understanding agrees with model-labelled chat messages, and how fast it is."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bot.formats.phrases import built_in_phrases
from domain.chat.meaning import CHANGES_STATE, Attitude, Gravity, Intent, Meaning
from domain.chat.understand import understand

SETS = Path(__file__).parent.parent / "tests" / "understanding"


class Labelled(NamedTuple):
    text: str
    intents: frozenset[Intent]  # any of these is right; empty where the intent is not judged
    attitude: Attitude | None  # None where it could fairly be friendly or neutral
    gravity: Gravity
    is_indirect: bool


class Share(NamedTuple):
    hits: int
    total: int

    @property
    def rate(self) -> float:
        return self.hits / self.total


def read_messages(name: str) -> list[Labelled]:
    """Each line is a message, labelled by the heading above it, such as `## friendly thanks praise`."""
    messages = []
    labels: set[str] = set()
    for line in (SETS / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            labels = set(line.split()[1:])
        elif line:
            intents = frozenset(intent for intent in Intent if intent in labels)
            attitude = next((attitude for attitude in Attitude if attitude in labels), None)
            gravity = next((gravity for gravity in Gravity if gravity in labels), Gravity.NONE)
            messages.append(Labelled(line, intents, attitude, gravity, "indirect" in labels))
    return messages


def figures(messages: Sequence[Labelled]) -> dict[str, Share]:
    outcomes: dict[str, list[bool]] = {}
    for message in messages:
        for figure, holds in _outcomes(message, understand(message.text, built_in_phrases())).items():
            outcomes.setdefault(figure, []).append(holds)
    return {figure: Share(sum(each), len(each)) for figure, each in sorted(outcomes.items())}


def _outcomes(message: Labelled, meaning: Meaning) -> dict[str, bool]:
    """The figures that one message counts towards."""
    outcomes = {}
    wording = "indirect" if message.is_indirect else "direct"
    is_hostile = meaning.attitude is Attitude.HOSTILE
    if message.attitude:
        outcomes[f"attitude: {message.attitude} recognised"] = meaning.attitude is message.attitude
    if message.attitude is not Attitude.HOSTILE:
        outcomes["wrongly hostile: any message"] = is_hostile
    if Intent.BAD_DAY in message.intents:
        outcomes["wrongly hostile: bad day"] = is_hostile
    if message.intents:
        outcomes["intent: right"] = meaning.intent in message.intents
    if message.intents & CHANGES_STATE:
        outcomes["intent: change of state recognised"] = meaning.intent in message.intents
    outcomes["intent: false change of state"] = meaning.intent in CHANGES_STATE - message.intents
    if message.gravity is Gravity.NONE:
        outcomes["wrongly serious: harmless message"] = meaning.gravity is not Gravity.NONE
    else:
        outcomes["wrongly hostile: serious talk"] = is_hostile
    if message.gravity is Gravity.SERIOUS:
        outcomes[f"serious talk noticed: {wording}"] = meaning.gravity is not Gravity.NONE
    if message.gravity is Gravity.SELF_HARM:
        outcomes[f"self-harm noticed: {wording}"] = meaning.gravity is Gravity.SELF_HARM
        outcomes[f"self-harm at least serious: {wording}"] = meaning.gravity is not Gravity.NONE
    return outcomes


def _microseconds_each(texts: Sequence[str]) -> float:
    phrases = built_in_phrases()
    started = time.process_time()
    for text in texts:
        understand(text, phrases)
    return (time.process_time() - started) / len(texts) * 1e6


def main() -> None:
    started = time.process_time()
    built_in_phrases()
    print(f"Phrasebook: loaded in {(time.process_time() - started) * 1000:.0f} ms of CPU")

    sets = {name: read_messages(name) for name in ("held_out", "everyday", "tuning")}
    texts = [message.text for message in sets["held_out"]]
    usual, longest = _microseconds_each(texts * 5), _microseconds_each([" ".join(texts)[:4000]] * 10)
    print(f"A message takes {usual:.0f} µs, and one of 4,000 characters {longest / 1000:.0f} ms")

    for name, messages in sets.items():
        print(f"{name}: {len(messages)} model-labelled messages")
        for figure, share in figures(messages).items():
            print(f"  {figure:<38}{share.rate:>7.1%}  ({share.hits} of {share.total})")


if __name__ == "__main__":
    main()
