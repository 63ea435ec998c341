"""One quarter hour: what it held, its score, and the reason for it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from domain.categories.model import Category, Verdict
from domain.focus.ranges import Layer, covered
from domain.time import MINUTE, QUARTER, SECOND

ENOUGH_TO_SCORE = 450 * SECOND
USES_KEPT = 12
WORTH_NAMING = 8  # percent


class Use(NamedTuple):
    """Time spent on one app or site. It outlives the titles, so it holds none."""

    label: str
    category: Category
    known: bool
    time: int


@dataclass(frozen=True)
class Interval:
    start: int
    productive: int = 0
    neutral: int = 0
    distracting: int = 0
    paused: int = 0  # active, but during a pause
    uses: Sequence[Use] = ()
    rules_score: int | None = None
    model_score: int | None = None
    import_score: int | None = None
    member_score: int | None = None
    model_input: str = ""  # a hash of what the model was shown
    excused: bool = field(default=False, compare=False)  # by a memory; its scores wait, and are not lost

    @property
    def end(self) -> int:
        return self.start + QUARTER

    @property
    def counted(self) -> int:
        return self.productive + self.neutral + self.distracting

    @property
    def active(self) -> int:
        return self.counted + self.paused

    @property
    def score(self) -> int | None:
        if self.excused:
            return self.member_score
        return self.member_score or self.import_score or self.model_score or self.rules_score

    @property
    def scored_by(self) -> str | None:
        scores = {
            "member": self.member_score,
            "import": self.import_score,
            "model": self.model_score,
            "rules": self.rules_score,
        }
        return next((scorer for scorer, score in scores.items() if score and self.score), None)

    @property
    def is_empty(self) -> bool:
        return not self.active and self.score is None


def measure(start: int, timeline: Sequence[Layer[Verdict]], pauses: Sequence[Layer[bool]]) -> Interval:
    """The quarter hour's time by category and by app, not yet scored."""
    end, paused = start + QUARTER, 0
    times: dict[tuple[str, Category, bool], int] = defaultdict(int)
    for index in range(bisect_right(timeline, start, key=lambda layer: layer.end), len(timeline)):
        begin, finish, verdict = timeline[index]
        if begin >= end:
            break
        begin, finish = max(begin, start), min(finish, end)
        in_pause = covered(begin, finish, pauses)
        paused += in_pause
        times[verdict.label, verdict.category, verdict.known] += finish - begin - in_pause
    uses = largest_first(
        Use(label, _public(category), known, time) for (label, category, known), time in times.items() if time
    )
    totals = dict.fromkeys(Category, 0)
    for use in uses:
        totals[use.category] += use.time
    return Interval(
        start,
        totals[Category.PRODUCTIVE],
        totals[Category.NEUTRAL],
        totals[Category.DISTRACTING],
        paused,
        tuple(uses[:USES_KEPT]),
    )


def _public(category: Category) -> Category:
    return Category.NEUTRAL if category is Category.PRIVATE else category


def scored(interval: Interval) -> Interval:
    """5 + 5 x productive share - 4 x distracting share, half up, in integers so that halves are exact."""
    counted = interval.counted
    if counted < ENOUGH_TO_SCORE:
        return interval
    doubled = 11 * counted + 10 * interval.productive - 8 * interval.distracting
    return replace(interval, rules_score=doubled // (2 * counted))


def rescored(old: Interval | None, fresh: Interval, titles_gone: bool) -> Interval:
    """What to keep when a quarter hour is measured again."""
    if old is None:
        return fresh
    # Without the first spans the new ones are only a part of the picture.
    if titles_gone and (replace(old, excused=False).score is not None or old.active > fresh.active):
        return old
    return replace(fresh, import_score=old.import_score, member_score=old.member_score)


def largest_first(uses: Iterable[Use]) -> list[Use]:
    """Adds up equal uses."""
    totals: dict[tuple[str, Category, bool], int] = defaultdict(int)
    for label, category, known, time in uses:
        totals[label, category, known] += time
    return sorted((Use(*key, time) for key, time in totals.items()), key=lambda use: (-use.time, use))


def reason(interval: Interval) -> str:
    """One line that explains the score, or why there is none."""
    if interval.member_score:
        return f"You set this score; the rules gave {interval.rules_score or 'none'}."
    if interval.excused:
        return "Excused by something that you told me."
    if interval.import_score:
        return "Imported with this score."
    if interval.rules_score is None:
        return _why_unscored(interval)
    shares = [
        (interval.productive, Category.PRODUCTIVE),
        (interval.distracting, Category.DISTRACTING),
        (interval.neutral, Category.NEUTRAL),
    ]
    parts = []
    for time, category in sorted(shares, key=lambda share: -share[0]):
        if (percent := round(100 * time / interval.counted)) >= WORTH_NAMING:
            names = ", ".join([use.label for use in interval.uses if use.category is category][:2])
            parts.append(f"{percent}% {category}" + (f" ({names})" if names else ""))
    by_model = f" The model gave {interval.model_score}, the rules {interval.rules_score}."
    return " ".join(", ".join(parts).split()) + "." + (by_model if interval.model_score else "")


def _why_unscored(interval: Interval) -> str:
    if interval.counted >= ENOUGH_TO_SCORE:
        return "Still in progress."
    if interval.paused:
        return "Paused."
    return f"Too little to score: {interval.counted / MINUTE:.1f} of the 7.5 active minutes needed."
