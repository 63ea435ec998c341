"""Whole bodies and files of activity. The large ones are read in the worker process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.formats.activitywatch import read_export
from bot.formats.category_table import built_in_table
from bot.formats.documents import parse_json
from bot.formats.spans import Read, Reader, pack, read_spans
from domain.categories.model import Rule
from domain.focus.judge import Judge
from domain.focus.privacy import blank_behind_private_tabs, collected, redact
from domain.focus.ranges import Layer
from domain.focus.spans import Span, join
from domain.refusal import Refusal
from domain.time import DAY

Format = Callable[[object, Reader], Read]

SLICE = 500
SLICE_COVERS = 10 * DAY
NEITHER = 'It is neither an ActivityWatch export (with "buckets") nor a spans file (with "spans").'


@dataclass(frozen=True)
class Sliced:
    slices: list[str]
    accepted: int


@dataclass(frozen=True)
class Wishes:
    """What a member wants left out, in a form that can go to the worker."""

    rules: tuple[Rule, ...] = ()
    stores_titles: bool = True
    uncollected: Sequence[Layer[bool]] = ()


def only_collected(read: Read, uncollected: Sequence[Layer[bool]]) -> Read:
    if not uncollected:
        return read
    dropped = sum(not collected([span], uncollected) for span in read.spans)
    return Read(collected(read.spans, uncollected), max(0, read.accepted - dropped))


def read_either(document: object, reader: Reader) -> Read:
    keys = {key.strip().lower() for key in document} if isinstance(document, dict) else set()
    if "buckets" in keys:
        return read_export(document, reader)
    if "spans" in keys or isinstance(document, list):
        return read_spans(document, reader)
    raise Refusal(NEITHER)


def in_slices(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Work for one unit each, from spans in order. A long span costs a row for each of its quarter hours."""
    batch: list[Span] = []
    covered = reach = 0
    for span in spans:
        if len(batch) == SLICE or covered > SLICE_COVERS:
            yield batch
            batch, covered, reach = [], 0, 0
        batch.append(span)
        covered, reach = covered + max(0, span.end - max(span.start, reach)), max(reach, span.end)
    if batch:
        yield batch


def as_wished(spans: Sequence[Span], wishes: Wishes) -> list[Span]:
    judge = Judge(built_in_table(), wishes.rules, wishes.stores_titles)
    return blank_behind_private_tabs(redact(collected(spans, wishes.uncollected), judge), judge)


def read_sliced(read: Format, body: bytes, reader: Reader, wishes: Wishes) -> Sliced:
    """Checks all of a large body and takes out what is private, so that the bot only has to save it."""
    return _sliced(read(parse_json(body), reader), wishes)


def whole_or_sliced(found: Read, wishes: Wishes) -> Read | Sliced:
    """Whole where one unit can take it."""
    small = len(found.spans) <= SLICE and sum(span.end - span.start for span in found.spans) <= SLICE_COVERS
    return found if small else _sliced(found, wishes)


def _sliced(found: Read, wishes: Wishes) -> Sliced:
    found = only_collected(found, wishes.uncollected)
    return Sliced([pack(batch) for batch in in_slices(join(as_wished(found.spans, wishes)))], found.accepted)
