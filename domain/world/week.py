"""A week's figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from domain.categories.model import Category
from domain.focus.days import Day
from domain.focus.intervals import Use, largest_first
from domain.focus.report import Report
from domain.time import MINUTE, local

WEEK = timedelta(weeks=1)
DISTRACTIONS_NAMED = 3


def monday_of(on: date) -> date:
    return on - timedelta(days=on.weekday())


@dataclass(frozen=True)
class Week:
    reports: Sequence[Report]  # of all seven days, stored or not
    before: Sequence[Day]  # those of the week before that have data
    today: date
    still_ahead: int = 0  # what was focused a week ago today, after this time of day
    joined_at: int = 0

    @property
    def days(self) -> list[Day]:
        return [report.day for report in self.reports]

    @property
    def has_data(self) -> bool:
        return any(report.steps for report in self.reports)

    @property
    def running(self) -> bool:
        return self.today <= self.days[-1].date

    @property
    def focused(self) -> int:
        return sum(day.focused for day in self.days)

    @property
    def change(self) -> int | None:
        """A running week is compared with the last up to the same moment. None where that has no data."""
        same = [day.focused for day in self.before if day.date + WEEK <= self.today]
        then = sum(same) - self.still_ahead
        return (round(self.focused / MINUTE) - round(then / MINUTE)) * MINUTE if same else None

    @property
    def goal(self) -> int:
        return sum(map(self.goal_minutes_on, self.days)) * MINUTE

    def goal_minutes_on(self, day: Day) -> int:
        """In the week in which they joined, the days before that have none."""
        before_joining = day.end <= self.joined_at < self.days[-1].end and not day.focused
        return 0 if day.rest or before_joining else day.goal_minutes

    @property
    def by_hour(self) -> Counter[int]:
        """Focused time, by the hour of the clock, for each hour that has any data."""
        focused: Counter[int] = Counter()
        for report in self.reports:
            for interval in report.intervals:
                focused[local(interval.start, report.day.zone).hour] += interval.productive
        return focused

    @property
    def best_hours(self) -> int | None:
        """The first of the two hours in a row with the most focused time."""
        focused = self.by_hour
        hours = sorted(+focused)
        return max(hours, key=lambda hour: focused[hour] + focused[(hour + 1) % 24], default=None)

    @property
    def distractions(self) -> list[Use]:
        """Play off duty distracts from nothing."""
        on_duty = (step.interval for report in self.reports for step in report.steps if step.on_duty)
        uses = (use for interval in on_duty for use in interval.uses)
        distracting = largest_first(use for use in uses if use.category is Category.DISTRACTING)
        return [use for use in distracting if use.time >= MINUTE][:DISTRACTIONS_NAMED]
