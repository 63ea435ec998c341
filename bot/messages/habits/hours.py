"""`/habits show`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from bot.formats.typed import WEEKDAYS
from bot.messages import words
from bot.messages.habits.preferences import line, workload_name
from bot.messages.model import Field, Message, Picture
from domain.habits.outlook import Outlook
from domain.habits.points import ENOUGH_POINTS, Point
from domain.habits.preferences import ENOUGH_TIMES, OWN_CONTROLS, Learned
from domain.habits.routines import Routine
from domain.habits.stretches import Stretch

_FIELD_ROOM = 950
_NAMED_DAYS = {tuple(range(7)): "", tuple(range(5)): " on weekdays", (5, 6): " at weekends"}


def habits(
    outlook: Outlook,
    points: Sequence[Point],
    total: int,
    learned: Sequence[Learned],
    choices: int,
    now: int,
    day_start: int,
) -> Message:
    """`points` are those that the outlook rests on, of `total`."""
    scored = [point for point in points if point.score is not None]
    return Message(
        title="Your habits",
        body=_basis(points, len(scored), total, choices),
        fields=(
            *(_predictions(outlook, len(scored), now, day_start) if len(points) >= ENOUGH_POINTS else ()),
            _preferences(learned),
        ),
        footer=(
            "A point is a scored quarter hour, and a percentage in brackets my confidence. /habits "
            "reset makes me forget."
        ),
        picture=_picture(outlook, scored, day_start) if scored else None,
    )


def _basis(points: Sequence[Point], scored: int, total: int, choices: int) -> str:
    if total:
        days = words.counted(len({point.day for point in points}), "day")
        over = f" over {days}" if total == len(points) else f", of which I go by the newest {days}"
        chosen = f", and {words.counted(choices, 'choice')}" if choices else ""
        text = f"From **{words.counted(total, 'behaviour point')}**{over}{chosen}."
    else:
        text = (
            "I have no behaviour points yet. Each scored quarter hour is one; `/source add` "
            "connects a tracker."
        )
    if scored < ENOUGH_POINTS:
        text += (
            f"\nI don't know your hours yet: that takes {ENOUGH_POINTS} scored points, and I have {scored}."
        )
    return text


def _predictions(outlook: Outlook, scored: int, now: int, day_start: int) -> tuple[Field, ...]:
    """What is not known is left out: most members have no laptop to unplug."""
    found = {
        "Best hours": "\n".join(_stretch(each, day_start) for each in _widest(outlook.best_hours)),
        "Likely slump": "\n".join(_stretch(each, day_start) for each in _widest(outlook.slumps)),
        "Usual workload": "\n".join(_workloads(outlook.profile.workloads)[:5]),
        "Next unplug": _unplug(outlook, now),
    }
    if scored >= ENOUGH_POINTS and not (outlook.best_hours or outlook.slumps):
        found = {"Best hours and slumps": "No hour stands out from chance so far."} | found
    return tuple(Field(name, value) for name, value in found.items() if value)


def _widest(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Every morning says more of them than one weekday's hour does, however stark that is."""
    return sorted(stretches, key=lambda stretch: -stretch.points)[:3]


def _own_weekday(weekday: int, hour: int, day_start: int) -> int:
    """The small hours of a night shift belong to the day on which it began."""
    return (weekday - (hour < day_start)) % 7


def _hours(start: int, end: int) -> str:
    return f"{start:02}:00 to {end:02}:00"


def _stretch(stretch: Stretch, day_start: int) -> str:
    weekdays = tuple(sorted(_own_weekday(day, stretch.start_hour, day_start) for day in stretch.weekdays))
    listed = " on " + ", ".join(WEEKDAYS[day][:3].title() for day in weekdays)
    return (
        f"**{_hours(stretch.start_hour, stretch.end_hour)}**{_NAMED_DAYS.get(weekdays, listed)}: "
        f"about {stretch.score:.1f}, from {words.counted(stretch.points, 'point')} ({stretch.confidence:.0%})"
    )


def _workloads(routines: Sequence[Routine]) -> list[str]:
    runs: list[list[Routine]] = []
    for routine in routines:
        last = runs[-1][-1] if runs else None
        if last and (last.weekend, last.what, last.hour + 1) == (routine.weekend, routine.what, routine.hour):
            runs[-1].append(routine)
        else:
            runs.append([routine])
    return [
        f"**{_hours(run[0].hour, run[-1].hour + 1)}** {'at weekends' if run[0].weekend else 'on weekdays'}: "
        f"{workload_name(run[0].what)} ({fmean(each.confidence for each in run):.0%})"
        for run in runs
    ]


def _unplug(outlook: Outlook, now: int) -> str:
    if found := outlook.next_unplug(now):
        at, routine = found
        when = words.moment(at, outlook.zone, now)
        return (
            f"Around **{when}**, as on {routine.days} of {routine.out_of} such days "
            f"({routine.confidence:.0%})"
        )
    return "None that I expect within a day." if outlook.profile.unplugs else ""


def _preferences(learned: Sequence[Learned]) -> Field:
    lines: list[str] = []
    for each in sorted(learned, key=lambda each: (each.control not in OWN_CONTROLS, -each.chosen_at)):
        if len("\n".join([*lines, line(each)])) > _FIELD_ROOM:
            lines.append(f"…and {len(learned) - len(lines):,} more, at `GET /v1/preferences`.")
            break
        lines.append(line(each))
    nothing = f"None yet. Choose the same sprint or snooze length {ENOUGH_TIMES} times, and I offer it first."
    return Field("Learned preferences", "\n".join(lines) or nothing)


def _picture(outlook: Outlook, scored: Sequence[Point], day_start: int) -> Picture:
    scores: dict[tuple[int, int], list[int]] = defaultdict(list)
    for point in scored:
        scores[_own_weekday(point.weekday, point.hour, day_start), point.hour].append(point.score or 0)
    best, slump = (next(iter(_widest(found)), None) for found in (outlook.best_hours, outlook.slumps))
    average = round(fmean(point.score or 0 for point in scored), 1)
    busiest = Counter(point.hour for point in scored).most_common(1)[0][0]
    description = {
        "kind": "habits",
        "version": 1,
        "note": words.counted(len(scored), "point"),
        "average": average,
        "best": f"{best.start_hour:02}–{best.end_hour:02}" if best else "",
        "slump": f"{slump.start_hour:02}–{slump.end_hour:02}" if slump else "",
        "cells": [[*cell, round(fmean(own), 1), len(own)] for cell, own in sorted(scores.items())],
    }
    found = f" Best hours: {_hours(best.start_hour, best.end_hour)}." if best else ""
    found += f" Likely slump: {_hours(slump.start_hour, slump.end_hour)}." if slump else ""
    return Picture(
        description,
        f"Mean score by weekday and hour. Average {average}; most often active at {busiest:02}:00.{found}",
    )
