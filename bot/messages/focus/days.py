"""Messages that describe a day or several."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bot.messages import words
from bot.messages.focus.pictures import day_picture
from bot.messages.focus.summing_up import figures
from bot.messages.focus.voice import COLOURS, FACES, Voice
from bot.messages.model import Button, Field, Message, Picture
from domain.categories.model import Category
from domain.focus.breaks import UNTIL_RESUMED, Break, BreakKind
from domain.focus.days import Day
from domain.focus.intervals import largest_first, reason
from domain.focus.meter import Band
from domain.focus.reactions import Reaction
from domain.focus.report import Report, Step
from domain.time import HOUR, MINUTE, local

_STRIP_LENGTH = 16
_GOOD = 7
_UNTIL = {
    BreakKind.EXCUSED: "🗓️ Excused",
    BreakKind.SPRINT: "⏱️ In a sprint",
    BreakKind.SPRINT_BREAK: "☕ On a break",
}


def step_line(step: Step, zone: str) -> str:
    interval = step.interval
    score = f"**{interval.score}/10** " if interval.score else ""
    passed_over = " Off duty, so the meter stays." if interval.score and not step.counted else ""
    return f"`{words.clock_time(interval.start, zone)}` {score}{words.plain(reason(interval))}{passed_over}"


def _travel_note(day: Day, zone: str) -> str:
    notes = []
    if local(day.start, day.zone).utcoffset() != local(day.start, zone).utcoffset():
        notes.append(f"Times are those of {words.city(day.zone)}.")
    if day.end - day.start != 24 * HOUR:
        length, began = words.duration(day.end - day.start), local(day.start, day.zone)
        notes.append(f"A change of the clock makes this day {length} long, from {began:%H:%M on %A}.")
    return " ".join(notes)


def headline(day: Day) -> str:
    return f"{FACES[day.meter_rules.band(day.meter)]} Meter {day.meter}"


def progress(day: Day) -> str:
    focused = f"**{words.duration(day.focused)}** focused"
    if not day.goal_minutes:
        return focused
    goal = words.duration(day.goal_minutes * MINUTE)
    return f"{focused}, goal of {goal} met ✅" if day.goal_met else f"{focused} of your {goal} goal"


def _streak(days: int) -> str:
    return f" · 🔥 {days}-day streak" if days > 1 else ""


def _break_line(taken: Break, zone: str, now: int) -> str:
    if taken.kind is BreakKind.DONE:
        return "🏁 Done for today: the meter can only rise."
    if taken.kind is BreakKind.UNCOLLECTED:
        return "🔒 Collection is paused; `/data privacy` turns it on again."
    if taken.kind in _UNTIL:
        return f"{_UNTIL[taken.kind]} until {words.moment(taken.end, zone, now)}."
    until = "you `/focus resume`" if taken.end == UNTIL_RESUMED else words.moment(taken.end, zone, now)
    return f"⏸️ Paused until {until}."


def overview(
    report: Report, today: date, now: int, streak: int, breaks: Sequence[Break], zone: str
) -> Message:
    report = replace(report, day=report.day.as_shown(zone, now))
    day = report.day
    title = words.long_date(day.date, today.year)
    status = [_break_line(taken, day.zone, now) for taken in breaks]
    if not report.steps:
        nothing = (
            "Nothing yet today. `/source add` connects your computer, and `/focus log` adds time by hand."
            if day.date == today
            else "I have nothing for that day."
        )
        return Message(title=f"{headline(day)} · {title}", body="\n".join([nothing, *status]))
    unknown = sum(use.time for use in report.uses if not use.known)
    review = Button(f"Sort {words.duration(unknown)} in unknown apps", "rule.review")
    return Message(
        title=f"{headline(day)} · {title}",
        body="\n".join([progress(day) + _streak(streak), *status]),
        fields=(_quarters(report, is_over=day.date != today),),
        footer=_travel_note(day, zone),
        colour=COLOURS[report.band],
        picture=day_picture(report, title, now),
        rows=((review,),) if unknown >= 5 * MINUTE else (),
    )


def _quarters(report: Report, *, is_over: bool) -> Field:
    """Of a day that is over, those that a member may want to correct."""
    poor = [step for step in report.steps if step.counted and (step.interval.score or _GOOD) < _GOOD]
    name, shown = "Latest quarter hours", list(report.steps[-3:])
    if is_over and poor:
        weakest = sorted(poor, key=lambda step: step.interval.score or 0)[:3]
        name, shown = "Weakest quarter hours", [step for step in poor if step in weakest]
    return Field(name, "\n".join(step_line(step, report.day.zone) for step in shown))


def card(report: Report, voice: Voice) -> Message:
    """Edited at every score, so it carries no chart to draw and upload."""
    day, scored = report.day, report.scored
    filled = round(day.meter / 5)
    lines = [f"`{'█' * filled}{'░' * (20 - filled)}`", progress(day)]
    if scored:
        zone = day.zone if day.archived else voice.member.zone
        lines += ["", "".join(map(_square, scored[-_STRIP_LENGTH:])), step_line(scored[-1], zone)]
    buttons = [Button("Details", f"focus.day:{day.date}")]
    if not day.archived:
        buttons += [
            Button("Pause for an hour", "focus.pause:60"),
            Button("Done for today", f"focus.done:{day.date}"),
        ]
    return Message(
        title=f"{headline(day)} · {words.long_date(day.date)}",
        body="\n".join(lines),
        footer="Archived"
        if day.archived
        else _travel_note(day, day.zone) or "This card updates itself through the day.",
        colour=COLOURS[report.band],
        picture=voice.portrait(report.band, day.date.toordinal()),
        rows=(tuple(buttons),),
        silent=True,
    )


def _square(step: Step) -> str:
    score = step.interval.score or 5
    return "⬜" if not step.counted else "🟩" if score >= _GOOD else "🟨" if score >= 5 else "🟥"


def nudge(report: Report, reaction: Reaction, voice: Voice) -> Message:
    step, occasion, day = reaction.step, reaction.occasion, report.day
    # A line moves on by one each day, and by three each time that the day has had such a run already.
    earlier = sum(part.counted and part.after.run == step.after.run for part in report.steps) - 1
    turn = day.date.toordinal() + 3 * max(earlier, 0)
    lines, run = [step_line(step, voice.member.zone)], abs(step.after.run)
    if occasion:
        wanted = Category.DISTRACTING if occasion.nags else Category.PRODUCTIVE
        lines.insert(0, voice.remark(occasion, turn, _main_app(report, run, wanted)))
    in_a_row = f" · {run} {'good' if step.after.run > 0 else 'poor'} in a row" if run > 1 else ""
    lines.append(f"-# {FACES[report.band]} Meter {step.before.meter} → {step.after.meter}{in_a_row}")
    return Message(
        "\n".join(filter(None, lines)),
        picture=voice.portrait(report.band, day.nudges + day.date.toordinal()),
        colour=COLOURS[report.band],
        silent=occasion is not None and not occasion.nags,  # a ping would end the focus that it praises
    )


def _main_app(report: Report, run: int, wanted: Category) -> str:
    """Only one that took half of the run: a remark must not credit or blame an app among several."""
    in_run = [step.interval for step in report.steps if step.counted][-max(run, 1) :]
    uses = largest_first(use for interval in in_run for use in interval.uses if use.category is wanted)
    return uses[0].label if uses and 2 * uses[0].time >= sum(each.counted for each in in_run) else ""


def summary(report: Report, voice: Voice, streak: int, now: int) -> Message:
    day, title = report.day, words.long_date(report.day.date)
    member = voice.member
    # It is there to be read, and is no reason to wake a phone on a free morning.
    silent = day.rest or local(now, member.zone).weekday() in member.rest_days
    if not report.scored:
        return Message(title=title, silent=silent)
    lines = [
        voice.remark(_kind_of_day(report), day.date.toordinal()),
        f"**{words.duration(day.focused)}** focused on a rest day{_streak(streak)}"
        if day.rest and not day.goal_met
        else progress(day) + _streak(streak),
        figures(report),
    ]
    return Message(
        title=f"{FACES[report.band]} {title} ended at {day.meter}",
        body="\n".join(filter(None, lines)),
        colour=COLOURS[report.band],
        footer=_travel_note(day, member.zone),
        picture=day_picture(report, title, now),
        rows=((Button("Details", f"focus.day:{day.date}"),),),
        silent=silent,
    )


def _kind_of_day(report: Report) -> str:
    """The meter says how the time went, and nothing of how much there was."""
    day = report.day
    if day.rest and not day.goal_met:
        return "day_of_rest"
    if report.band is Band.HAPPY and day.goal_minutes and not day.goal_met:
        return "day_short"
    return f"day_{report.band}"


def history(
    listed: Sequence[Day], picture: Picture, streak: int, earlier: date | None, later: date | None
) -> Message:
    lines = [
        f"`{day.date}` {day.date:%a} · {headline(day)} · {words.duration(day.focused)}{' ✅' * day.goal_met}"
        for day in listed
    ]
    paging = (
        Button("◀ Earlier", f"focus.history:{earlier or 'first'}", disabled=not earlier),
        Button("Later ▶", f"focus.history:{later or 'last'}", disabled=not later),
    )
    return Message(
        title="Your days" + _streak(streak),
        body="\n".join(lines) or "Nothing in these weeks.",
        footer="/focus today with a day shows that day in full.",
        picture=picture,
        rows=(paging,) if earlier or later else (),
    )


NO_HISTORY = Message("No days yet. `/source add` connects your computer, and `/focus log` adds time by hand.")
NO_METER = Message("You chose to just talk, so there is no meter. `/settings just_talk:False` turns it on.")
