"""True answers to questions about a member's data. The voice goes around them."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.focus.days import progress, step_line
from domain.categories.model import Category
from domain.focus.days import Day
from domain.focus.intervals import largest_first
from domain.focus.report import Report
from domain.time import MINUTE


def _progress(day: Day) -> str:
    return progress(day).removesuffix(" ✅")


def _top(report: Report, category: Category | None = None) -> str:
    uses = [use for use in report.uses if category in (None, use.category) and use.time >= MINUTE]
    by_label = largest_first(use._replace(category=Category.NEUTRAL, known=True) for use in uses)
    return ", ".join(f"{words.plain(use.label)} ({words.duration(use.time)})" for use in by_label[:3])


def standing(report: Report, when: str) -> str:
    day = report.day
    level = f"is at **{day.meter}**" if when == "today" else f"ended at **{day.meter}** {when}"
    return f"The meter {level}, with {_progress(day)}."


def day_report(report: Report, when: str) -> str:
    return standing(report, when) + (f" The most used: {top}." if (top := _top(report)) else "")


def top_apps(report: Report, when: str) -> str:
    return f"The most used {when}: {top}." if (top := _top(report)) else f"Nothing had a full minute {when}."


def distractions(report: Report, when: str) -> str:
    if top := _top(report, Category.DISTRACTING):
        total = sum(step.interval.distracting for step in report.steps)
        return f"Distractions took **{words.duration(total)}** {when}: {top}."
    return f"I saw no distractions {when}."


def goal(report: Report, when: str) -> str:
    day = report.day
    told = f"{when[0].upper()}{when[1:]}: {_progress(day)}."
    if when == "today" and day.goal_minutes and not day.goal_met:
        return f"{told} That leaves {words.duration(day.goal_minutes * MINUTE - day.focused)}."
    return told


def why(report: Report, when: str) -> str:
    latest = "\n".join(step_line(step, report.day.zone) for step in report.steps[-3:])
    return f"The meter follows your recent scores, and these were the last {when}:\n{latest}"


def streak(days: int, goal_minutes: int) -> str:
    if not days:
        return (
            f"No streak at present. A day with {words.duration(max(goal_minutes, 1) * MINUTE)} "
            "of focus starts one."
        )
    return f"Your streak is **{words.counted(days, 'day')}**."


def week(days: Sequence[Day]) -> str:
    best = max(days, key=lambda day: day.focused)
    return (
        "In the last seven days you focused for "
        f"**{words.duration(sum(day.focused for day in days))}** and met your "
        f"goal on {sum(day.goal_met for day in days)} of {words.counted(len(days), 'day')} with data. "
        f"The most was on {best.date:%A}, with {words.duration(best.focused)}."
    )


def nothing(when: str) -> str:
    how = " `/source add` connects your computer, and `/focus log` adds time by hand."
    return f"I have no activity of yours {when}.{how if when == 'today' else ''}"
