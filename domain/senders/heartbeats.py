"""An editor's beats have no length. Those that follow each other closely make a run."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from domain.focus.spans import Drawing, Kind, Span


def runs(gap: int) -> Drawing:
    """Each beat lasts until the next, if that comes in less than the gap. So a run ends at its last beat."""

    def draw(beats: Sequence[Span]) -> Iterator[Span]:
        for beat, following in pairwise(beats):
            if following.start - beat.start < gap:
                yield Span(beat.start, following.start, beat.content._replace(kind=Kind.BEAT_RUN))

    return Drawing((Kind.BEAT,), Kind.BEAT_RUN, gap, draw)
