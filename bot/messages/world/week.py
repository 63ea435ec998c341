"""The weekly review, with the description of its picture."""

from dataclasses import replace
from datetime import date

from bot.messages import words
from bot.messages.model import Button, Message, Picture
from bot.messages.world import insights
from bot.messages.world.overview import named
from domain.time import MINUTE, SECOND, local
from domain.world.exploring import Survey
from domain.world.week import Week


def review(week: Week, insight: str, neighbours: tuple[date | None, date | None] | None) -> Message:
    """`neighbours` are days in the nearest other weeks with data. Without them it has no buttons."""
    earlier, later = neighbours or (None, None)
    paging = (
        Button("◀ Earlier", f"week.page:{earlier}:back", disabled=not earlier),
        Button("Later ▶", f"week.page:{later}:on", disabled=not later),
    )
    rows = (paging,) if earlier or later else ()
    title = f"Your week from {words.long_date(week.days[0].date, week.today.year)}"
    if not week.has_data:
        hint = "" if rows else " `/source add` connects your computer, and `/focus log` adds time by hand."
        return Message(f"{title} has no data.{hint}", rows=rows)
    lines = [_total(week), _goal(week)]
    if (best := week.best_hours) is not None:
        lines.append(f"Most focus: {insights.two_hours(best)}.")
    if uses := week.distractions:
        lines.append(
            f"Top distractions: {', '.join(f'{named(u.label)} {words.duration(u.time)}' for u in uses)}."
        )
    body = "\n".join(filter(None, [*lines, insight and f"\n💡 {insight}"]))
    picture = Picture(
        _description(week, insight or insights.NONE_YET),
        f"Chart of the week. {' '.join(body.replace('**', '').split())}",
    )
    return Message(title=title + (", so far" if week.running else ""), body=body, picture=picture, rows=rows)


def with_the_world(message: Message, survey: Survey) -> Message:
    """Nothing else tells a member, unasked, that they have one."""
    if not (survey.standing.explorations and survey.promising):
        return message
    waiting = (
        f"🏝️ You have {words.counted(survey.standing.explorations, 'exploration')} to spend on your island."
    )
    return replace(
        message, body=f"{message.body}\n{waiting}", rows=((Button("See my world", "world.show"),),)
    )


def _total(week: Week) -> str:
    focused, change = f"**{words.duration(week.focused)}** focused", week.change
    if change is None:
        return f"{focused}."
    then = "by this time last week" if week.running else "in the week before"
    if abs(change) < MINUTE:
        return f"{focused}, as much as {then}."
    return f"{focused}, {words.duration(abs(change))} {'more' if change > 0 else 'less'} than {then}."


def _goal(week: Week) -> str:
    if not week.goal:
        return ""
    share = f"That is {100 * week.focused // week.goal}% of the week's goal of {words.duration(week.goal)}"
    met = sum(day.goal_met for day in week.days)
    return f"{share}; the daily goal was met on {words.counted(met, 'day')}." if met else f"{share}."


def _description(week: Week, insight: str) -> dict[str, object]:
    before = {day.date.weekday(): day.focused_minutes for day in week.before}
    by_hour = week.by_hour
    return {
        "kind": "week",
        "version": 1,
        "first": week.days[0].date.isoformat(),
        "running": week.running,
        "focused_minutes": round(week.focused / MINUTE),
        "change_minutes": None if week.change is None else round(week.change / MINUTE),
        "goal_percent": 100 * week.focused // week.goal if week.goal else None,
        "days": [
            {
                "minutes": day.focused_minutes,
                "before": before.get(n, 0),
                "goal": week.goal_minutes_on(day),
            }
            for n, day in enumerate(week.days)
        ],
        "hours": [round(by_hour[hour] / MINUTE) for hour in range(24)],
        "first_hour": local(week.days[0].start, week.days[0].zone).hour,
        "best": week.best_hours,
        "distractions": [
            {"label": use.label, "productive": 0, "neutral": 0, "distracting": use.time // SECOND}
            for use in week.distractions
        ],
        "insight": insight,
    }
