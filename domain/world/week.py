"""A week's figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from domain.categories.model import Category
from domain.focus.days import Day
from domain.focus.intervals import Interval, Use, largest_first
from domain.time import MINUTE, local

WEEK = timedelta(weeks=1)
DISTRACTIONS_NAMED = 3


def monday_of(on: date) -> date:
    return on - timedelta(days=on.weekday())


@dataclass(frozen=True)
class Week:
    days: Sequence[Day]  # all seven, stored or not
    intervals: Sequence[Interval]
    before: Sequence[Day]  # those of the week before that have data
    today: date

    @property
    def running(self) -> bool:
        return self.today <= self.days[-1].date

    @property
    def focused(self) -> int:
        return sum(day.focused for day in self.days)

    @property
    def change(self) -> int | None:
        """A running week is compared with the same days of the last. None where those have no data."""
        same = [day.focused for day in self.before if day.date + WEEK <= self.today]
        return self.focused - sum(same) if same else None

    @property
    def goal(self) -> int:
        return sum(day.goal_minutes for day in self.days if not day.rest) * MINUTE

    @property
    def by_hour(self) -> Counter[int]:
        """Focused time, by the hour of the clock, for each hour that has any data."""
        focused: Counter[int] = Counter()
        for interval in self.intervals:
            zone = next(day.zone for day in self.days if interval.start < day.end)
            focused[local(interval.start, zone).hour] += interval.productive
        return focused

    @property
    def best_hours(self) -> int | None:
        """The first of the two hours in a row with the most focused time."""
        focused = self.by_hour
        hours = sorted(+focused)
        return max(hours, key=lambda hour: focused[hour] + focused[(hour + 1) % 24], default=None)

    @property
    def distractions(self) -> list[Use]:
        uses = (use for interval in self.intervals for use in interval.uses)
        distracting = largest_first(use for use in uses if use.category is Category.DISTRACTING)
        return [use for use in distracting if use.time >= MINUTE][:DISTRACTIONS_NAMED]
