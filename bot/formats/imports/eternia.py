from collections.abc import Iterator, Sequence, Set

from bot.formats.imports.steps import Step, Tally
from bot.formats.spans import Reader

NAME = "Eternia"


def recognises(keys: Set[str]) -> bool:
    return False


def read(documents: Sequence[tuple[str, object]], reader: Reader, tally: Tally) -> Iterator[Step]:
    yield from ()
