"""Messages that describe a day or several."""

from collections.abc import Sequence
from datetime import date

from bot.messages import words
from bot.messages.focus.pictures import day_picture
from bot.messages.focus.voice import COLOURS, FACES, Voice
from bot.messages.model import Button, Field, Message, Picture
from domain.categories.model import Category
from domain.focus.breaks import UNTIL_RESUMED, Break, BreakKind
from domain.focus.days import Day
from domain.focus.intervals import largest_first, reason
from domain.focus.reactions import Reaction
from domain.focus.report import Report, Step
from domain.time import MINUTE

_STRIP_LENGTH = 16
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


def overview(report: Report, today: date, now: int, streak: int, breaks: Sequence[Break]) -> Message:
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
    return Message(
        title=f"{headline(day)} · {title}",
        body="\n".join([progress(day) + _streak(streak), *status]),
        fields=(
            Field("Latest quarter hours", "\n".join(step_line(step, day.zone) for step in report.steps[-3:])),
        ),
        colour=COLOURS[report.band],
        picture=day_picture(report, title, now),
        rows=((Button(f"Sort {words.duration(unknown)} in unknown apps", "rule.review"),),)
        if unknown >= 5 * MINUTE
        else (),
    )


def card(report: Report, voice: Voice) -> Message:
    """Edited at every score, so it carries no chart to draw and upload."""
    day, scored = report.day, report.scored
    filled = round(day.meter / 5)
    lines = [f"`{'█' * filled}{'░' * (20 - filled)}`", progress(day)]
    if scored:
        lines += ["", "".join(map(_square, scored[-_STRIP_LENGTH:])), step_line(scored[-1], day.zone)]
    buttons = [Button("Details", f"focus.day:{day.date}")]
    if not day.archived:
        buttons += [
            Button("Pause for an hour", "focus.pause:60"),
            Button("Done for today", f"focus.done:{day.date}"),
        ]
    return Message(
        title=f"{headline(day)} · {words.long_date(day.date)}",
        body="\n".join(lines),
        footer="Archived" if day.archived else "This card updates itself through the day.",
        colour=COLOURS[report.band],
        picture=voice.portrait(report.band, day.date.toordinal()),
        rows=(tuple(buttons),),
        silent=True,
    )


def _square(step: Step) -> str:
    score = step.interval.score or 5
    return "⬜" if not step.counted else "🟩" if score >= 7 else "🟨" if score >= 5 else "🟥"


def nudge(report: Report, reaction: Reaction, voice: Voice) -> Message:
    step, occasion, day = reaction.step, reaction.occasion, report.day
    turn = day.nudges + day.date.toordinal()
    lines = [step_line(step, day.zone)]
    if occasion:
        wanted = Category.DISTRACTING if occasion.nags else Category.PRODUCTIVE
        in_run = [part for part in report.steps if part.counted][-max(abs(step.after.run), 1) :]
        uses = largest_first(use for part in in_run for use in part.interval.uses if use.category is wanted)
        app = uses[0].label if uses else ""
        lines.insert(0, voice.remark(occasion, turn, app))
    run = abs(step.after.run)
    in_a_row = f" · {run} {'good' if step.after.run > 0 else 'poor'} in a row" if run > 1 else ""
    lines.append(f"-# {FACES[report.band]} Meter {step.before.meter} → {step.after.meter}{in_a_row}")
    return Message(
        "\n".join(filter(None, lines)),
        picture=voice.portrait(report.band, turn),
        colour=COLOURS[report.band],
    )


def summary(report: Report, voice: Voice, streak: int, now: int) -> Message:
    day, title = report.day, words.long_date(report.day.date)
    scores = [step.interval.score or 0 for step in report.scored]
    if not scores:
        return Message(title=title)
    lines = [
        voice.remark(f"day_{report.band}", day.date.toordinal()),
        progress(day) + _streak(streak),
        f"{words.counted(len(scores), 'quarter hour')} scored, {sum(scores) / len(scores):.1f} on average.",
    ]
    return Message(
        title=f"{FACES[report.band]} {title} ended at {day.meter}",
        body="\n".join(filter(None, lines)),
        colour=COLOURS[report.band],
        picture=day_picture(report, title, now),
    )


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
