"""Arithmetic on half-open stretches of time."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from domain.time import QUARTER, quarter_of

T = TypeVar("T")
Range = tuple[int, int]
_START, _END = attrgetter("start"), attrgetter("end")


class Layer(NamedTuple, Generic[T]):
    start: int
    end: int
    value: T


def union(ranges: Iterable[Range]) -> list[Range]:
    """Merges ranges that touch or overlap, and sorts them."""
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def cut(start: int, end: int, cover: Sequence[Layer[T]]) -> Iterator[Layer[T | None]]:
    """Splits a stretch along sorted, disjoint layers. A part that none covers has the value None."""
    index = bisect_right(cover, start, key=_END)
    while start < end:
        if index == len(cover) or cover[index].start >= end:
            yield Layer(start, end, None)
            return
        layer = cover[index]
        if layer.start > start:
            yield Layer(start, layer.start, None)
        yield Layer(max(start, layer.start), min(end, layer.end), layer.value)
        start, index = layer.end, index + 1


def mask(ranges: Iterable[Range]) -> list[Layer[bool]]:
    """The ranges as a cover for `cut`."""
    return [Layer(start, end, True) for start, end in union(ranges) if start < end]


def covered(start: int, end: int, cover: Sequence[Layer[bool]]) -> int:
    """Returns how much of a stretch the cover covers."""
    return sum(part.end - part.start for part in cut(start, end, cover) if part.value) if cover else 0


def side_by_side(layers: Iterable[Layer[T]]) -> list[Layer[T]] | None:
    """Returns the layers in order, or None if any overlap. It is a shortcut past `topmost`."""
    in_order = sorted(layers, key=_START)
    reach = in_order[0].start if in_order else 0
    for start, end, _ in in_order:
        if not reach <= start < end:
            return None
        reach = end
    return in_order


def topmost(ranked: Iterable[tuple[Any, Layer[T]]]) -> list[Layer[T]]:
    """Flattens overlapping layers: each moment goes to the layer whose rank sorts first."""
    waiting = sorted(ranked, key=lambda item: item[1].start, reverse=True)
    edges = sorted({edge for _, layer in waiting for edge in (layer.start, layer.end)})
    stack: list[tuple[Any, int, Layer[T]]] = []
    seen: list[Layer[T]] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1][1].start <= start:
            rank, layer = waiting.pop()
            heapq.heappush(stack, (rank, len(waiting), layer))
        while stack and stack[0][2].end <= start:
            heapq.heappop(stack)
        if stack:
            seen.append(Layer(start, end, stack[0][2].value))
    return seen


def quarters(ranges: Iterable[Range]) -> list[int]:
    """The start of every quarter hour that the ranges overlap."""
    aligned = union((quarter_of(start), end) for start, end in ranges)
    return sorted({quarter for start, end in aligned for quarter in range(start, end, QUARTER)})
