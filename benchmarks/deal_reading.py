"""How often the reading of creators' messages agrees with model-labelled ones, and how fast it is."""

import time
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import verdict
from bot.deals.reading import load_phrasebook, read_message
from domain.deals.deal import Interpretation, Move, Positions

SETS = Path(__file__).parent.parent / "tests" / "deals" / "reading"
RIGHT, ASKED_BACK, WRONG_MOVE = "right", "asked back", "wrong move"
WRONG_AMOUNT, WRONG_DECLINE = "wrong amount", "wrongly declined"

_SHORT_LABELS = {
    "person": Move.WANTS_PERSON,
    "deliverables": Move.OTHER_DELIVERABLES,
    "currency": Move.OTHER_CURRENCY,
    "small": Move.SMALL_TALK,
}
_HOSTILE_PIECES = (
    "1",
    "1,",
    "1 ",
    "$",
    "a ",
    "not ",
    "one ",
    "ok, ",
    "$5 or ",
    "no? ",
    "> ",
    "1k-",
    "just ",
    "é",
)


class Labelled(NamedTuple):
    text: str
    table: Positions
    labels: list[str]  # any of these is right: an amount, a move, or `question:topic`


def read_set(name: str) -> list[Labelled]:
    """Lines are `label | message`, under `## currency; our offer; views; last ask; deliverables`."""
    messages = []
    for line in (SETS / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            currency, offer, views, ask, deliverables = (part.strip() for part in line[3:].split(";"))
            table = Positions(
                currency, Decimal(offer), int(views), Decimal(ask) if ask else None, deliverables
            )
        elif line:
            labels, text = line.split(" | ", 1)
            messages.append(Labelled(text.replace("\\n", "\n"), table, labels.split("/")))
    return messages


def outcome(message: Labelled) -> str:
    reading = read_message(message.text, message.table)
    if any(_fits(label, reading) for label in message.labels):
        return RIGHT
    faults = {Move.ASK: WRONG_AMOUNT, Move.DECLINE: WRONG_DECLINE, Move.UNCLEAR: ASKED_BACK}
    return faults.get(reading.move, WRONG_MOVE)


def _fits(label: str, reading: Interpretation) -> bool:
    if label[0].isdigit():
        return reading.move is Move.ASK and reading.amount == Decimal(label)
    move, _, topic = label.partition(":")
    return reading.move == _SHORT_LABELS.get(move, move) and (not topic or topic in reading.topics)


def _milliseconds_each(texts: Sequence[str], table: Positions) -> float:
    started = time.process_time()
    for text in texts:
        read_message(text, table)
    return (time.process_time() - started) / len(texts) * 1000


def main() -> None:
    started = time.process_time()
    load_phrasebook()
    print(f"Phrases: loaded in {(time.process_time() - started) * 1000:.0f} ms of CPU")

    for name in ("tuning", "second_opinion", "held_out"):
        messages = read_set(name)
        outcomes = Counter(map(outcome, messages))
        print(f"{name}: {len(messages)} model-labelled messages")
        for kind in (RIGHT, ASKED_BACK, WRONG_MOVE, WRONG_DECLINE, WRONG_AMOUNT):
            print(f"  {kind:<18}{outcomes[kind] / len(messages):>7.1%}  ({outcomes[kind]})")
    verdict("Held out, read rightly, %", 100 * outcomes[RIGHT] / len(messages), 85, at_most=False)
    verdict("Held out, a wrong amount, %", 100 * outcomes[WRONG_AMOUNT] / len(messages), 1)

    table = messages[0].table
    print(f"A message takes {_milliseconds_each([each.text for each in messages], table):.1f} ms")
    short, long = (
        [_milliseconds_each([(piece * length)[:length]] * 3, table) for piece in _HOSTILE_PIECES]
        for length in (1000, 4000)
    )
    print(f"The slowest of {len(long)} hostile messages of 4,000 characters takes {max(long):.0f} ms")
    verdict("Time for 4,000 hostile characters / time for 1,000", sum(long) / sum(short), 5)


if __name__ == "__main__":
    main()
