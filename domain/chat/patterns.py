"""Finds many word patterns in one pass. The deals' phrases/classes.yaml describes the notation.

Patterns share a tree and have no loops, so the work at each word is bounded whatever the text.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

GAP = "*"
PADDING = "@padding"
_MOST_PADDING = 3

# For each position in a message: the symbols that start there, each with the position after it.
Steps = Sequence[Sequence[tuple[str, int]]]


class Match(NamedTuple):
    label: str
    start: int
    end: int

    def covers(self, other: "Match") -> bool:
        return self.start <= other.start and other.end <= self.end


class Patterns:
    def __init__(self) -> None:
        self.symbols: set[str] = set()
        # Nodes are numbers, and their few labels live apart, to keep thousands of them small.
        self._next: list[dict[str, tuple[int, ...]]] = [{}]
        self._labels: dict[int, tuple[str, ...]] = {}
        self._children: dict[tuple[int, str], int] = {}

    def add(self, pattern: str, label: str) -> None:
        reached = [0]
        for slot in pattern.split():
            further = [self._child(node, slot.removesuffix("?")) for node in reached]
            reached = reached + further if slot == GAP or slot.endswith("?") else further
        for node in reached:
            self._labels[node] = (*self._labels.get(node, ()), label)

    def finish(self) -> None:
        """Frees what only adding needs, and lets equal endings share their nodes."""
        self._children.clear()
        first_like: dict[object, int] = {}
        stands_for: dict[int, int] = {}
        targets: dict[tuple[int, ...], tuple[int, ...]] = {}
        for node in reversed(range(len(self._next))):  # a child comes after its parent
            edges = self._next[node]
            for symbol, children in edges.items():
                shared = tuple(stands_for[child] for child in children)
                edges[symbol] = targets.setdefault(shared, shared)
            shape = (self._labels.get(node), *edges, *edges.values())
            stands_for[node] = first_like.setdefault(shape, node)
            if stands_for[node] != node:
                self._next[node] = self._next[stands_for[node]]
                self._labels.pop(node, None)

    def _child(self, node: int, slot: str) -> int:
        child = self._children.get((node, slot))
        if child is None:
            child = self._children[node, slot] = len(self._next)
            self._next.append({})
            edges, alone = self._next[node], (child,)
            choices = list(map(sys.intern, slot.split("/")))
            self.symbols.update(choices)
            for symbol in choices:
                edges[symbol] = edges[symbol] + alone if symbol in edges else alone
        return child

    def find(self, steps: Steps, padded: Sequence[bool]) -> list[Match]:
        """Every match, in order of its start. Inside one, a few padded words may be passed over."""
        found: dict[Match, None] = {}
        following, labels = self._next, self._labels
        for start in range(len(steps) - 1):
            open_ends = [(0, start, _MOST_PADDING)]
            while open_ends:
                node, at, spare = open_ends.pop()
                edges = following[node]
                for symbol, end in steps[at]:
                    if symbol in edges:
                        for child in edges[symbol]:
                            if child in labels:
                                for label in labels[child]:
                                    found[Match(label, start, end)] = None
                            if following[child]:
                                open_ends.append((child, end, spare))
                if spare and at > start and padded[at]:
                    open_ends.append((node, at + 1, spare - 1))
        return list(found)


def outermost(matches: Sequence[Match]) -> list[Match]:
    """Drops each match that lies inside a longer one: "not bad" outranks "bad"."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.end > kept[-1].end or match[1:] == kept[-1][1:]:
            kept.append(match)
    return kept
