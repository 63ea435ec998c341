"""Shows what was learned about a member, and resets it."""

from collections.abc import Sequence
from datetime import date

from bot.core import words
from bot.core.context import Context
from bot.core.messages import Button, Message, Style
from bot.focus.scoring import DAY_CHANGED
from bot.habits import messages
from bot.habits.preferences import control_name
from domain.focus.days import ONE_DAY
from domain.habits.outlook import FITTED_TO, Outlook, profile_of
from domain.habits.points import Point, uptime_since
from domain.habits.preferences import OWN_CONTROLS
from domain.refusal import Refusal
from domain.time import QUARTER
from storage import jobs, members, tables, tombstones
from storage.focus import days
from storage.habits import devices, points, preferences
from storage.jobs import Job

_DAYS_RELEARNED = 400


RELEARNING = Message("I'm going through your past scores again. `/habits show` has the result in a moment.")


# -- What a member can look at: their habits, their batteries and their totals.


def show_habits(ctx: Context) -> Message:
    """Fitted afresh, so that the words agree with the picture."""
    owner = (ctx.db, ctx.member.id)
    newest = points.newest(*owner, FITTED_TO)
    outlook = Outlook(profile_of(_unscored_on_rest_days(ctx, newest)), ctx.member.zone)
    learned = preferences.of_member(*owner)
    return messages.habits(
        outlook,
        newest,
        points.count(*owner),
        learned,
        preferences.count_choices(*owner),
        ctx.now,
        ctx.member.day_start,
    )


def _unscored_on_rest_days(ctx: Context, newest: list[Point]) -> list[Point]:
    """A Sunday morning's game says nothing about how well they work in the morning."""
    if not newest:
        return []
    first, last = (date.fromordinal(point.day) for point in (newest[0], newest[-1]))
    stored = days.between(ctx.db, ctx.user_id, first - ONE_DAY, last + ONE_DAY)
    resting = {start for day in stored if day.rest for start in range(day.start, day.end, QUARTER)}
    return [point._replace(score=None) if point.start in resting else point for point in newest]


def show_battery(ctx: Context) -> Message:
    owner = (ctx.db, ctx.member.id)
    heard = [
        reports for device in devices.of_member(*owner) if (reports := devices.reports(*owner, device.name))
    ]
    return messages.batteries(heard, ctx.member.zone, ctx.now) if heard else messages.NO_DEVICE


def show_status(ctx: Context, running_for: int) -> Message:
    """Shows only uptime that has been saved, which a kill cannot take back."""
    owner = (ctx.db, ctx.user_id)
    if not members.exists(*owner):
        return messages.of_stranger(uptime_since(points.runs(ctx.db), 0), running_for)
    size = sum(size for _, size in tables.sizes(*owner).values())
    stored = messages.Stored(
        points.count(*owner), preferences.count(*owner), preferences.count_choices(*owner), size
    )
    return messages.of_member(points.totals_of(ctx.db, ctx.member), stored, ctx.member.zone, running_for)


# -- Forgets what was learned. Scores and lifetime totals stay.


def confirm_reset(ctx: Context) -> Message:
    owner = (ctx.db, ctx.member.id)
    return _reset_question(ctx.user_id, points.count(*owner), preferences.count(*owner))


def reset_everything(ctx: Context) -> Message:
    owner = (ctx.db, ctx.member.id)
    points.drop_profile(*owner)
    ctx.record_tombstone(points.HABITS_RESET, ctx.user_id)
    gone = (
        points.reset(*owner, ctx.now),
        preferences.forget(*owner, None),
        preferences.forget_choices(*owner, None),
    )
    return was_reset(ctx.user_id, *gone)


def reset_control(ctx: Context, control: str) -> Message:
    owner = (ctx.db, ctx.member.id)
    ctx.record_tombstone(preferences.CONTROL_RESET, f"{ctx.user_id}/{tombstones.digest(control)}")
    return control_was_reset(
        control, preferences.forget(*owner, control), preferences.forget_choices(*owner, control)
    )


def forget_device(ctx: Context, typed: str) -> Message:
    name = _meant(typed, device_names(ctx))
    if name is None:
        raise Refusal(f"I know no device called {messages.device_name(typed)}. `/battery` lists yours.")
    devices.remove(ctx.db, ctx.user_id, name)
    ctx.record_tombstone(devices.DEVICE_FORGOTTEN, f"{ctx.user_id}/{tombstones.digest(name)}")
    return messages.forgotten(name)


def relearn_hours(ctx: Context) -> Message:
    points.lift_reset(ctx.db, ctx.member.id)
    if last := days.last_begun_by(ctx.db, ctx.user_id, ctx.now):
        for day in days.newest(ctx.db, ctx.user_id, last.date, _DAYS_RELEARNED):
            jobs.schedule(ctx.db, Job(DAY_CHANGED, ctx.user_id, ctx.now, day.date.isoformat()))
    return RELEARNING


def control_meant(ctx: Context, typed: str) -> str:
    control = _meant(typed, controls(ctx))
    if control is None:
        raise Refusal(
            f"I have learned nothing about {control_name(typed)}. `/habits show` lists what I have."
        )
    return control


def controls(ctx: Context) -> list[str]:
    return list(dict.fromkeys([*OWN_CONTROLS, *preferences.chosen_controls(ctx.db, ctx.member.id)]))


def device_names(ctx: Context) -> list[str]:
    return [device.name for device in devices.of_member(ctx.db, ctx.member.id)]


def _meant(typed: str, names: Sequence[str]) -> str | None:
    """As it is written, or else in any letter case and with spaces for underscores."""

    def loosely(name: str) -> list[str]:
        return name.casefold().replace("_", " ").split()

    return (
        typed if typed in names else next((name for name in names if loosely(name) == loosely(typed)), None)
    )


# -- `/habits reset`.


def _reset_question(owner_id: int, points: int, learned: int) -> Message:
    return Message(
        f"This forgets {words.counted(points, 'behaviour point')}, "
        f"{words.counted(learned, 'learned preference')} "
        "and how you take my nudges. I can learn your hours again from your scores, but not the rest.",
        rows=((Button("Forget it all", f"habits.forget:{owner_id}", Style.DANGER),),),
    )


def was_reset(owner_id: int, points: int, learned: int, choices: int) -> Message:
    return Message(
        f"Forgotten: {words.counted(points, 'behaviour point')}, "
        f"{words.counted(learned, 'learned preference')}, "
        f"{words.counted(choices, 'choice')}, and how you take my nudges. Your scores and totals stay.",
        rows=((Button("Learn my hours again from my scores", f"habits.relearn:{owner_id}"),),)
        if points
        else (),
    )


def control_was_reset(control: str, learned: int, choices: int) -> Message:
    return Message(
        f"{control_name(control)} starts afresh: I forgot {words.counted(learned, 'learned preference')} "
        f"and {words.counted(choices, 'choice')}."
    )
