"""Forgets what was learned. Scores and lifetime totals stay."""

from collections.abc import Sequence

from bot.messages.habits import battery
from bot.messages.habits import resetting as messages
from bot.messages.habits.preferences import control_name
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.job_kinds import DAY_CHANGED
from domain.habits.preferences import OWN_CONTROLS
from domain.refusal import Refusal
from storage import jobs, tombstones
from storage.focus import days
from storage.habits import devices, overrides, points, preferences, profiles
from storage.jobs import Job

_DAYS_RELEARNED = 400


def confirm_reset(call: Call) -> Message:
    owner = (call.db, call.member.id)
    return messages.confirm_reset(call.user_id, points.count(*owner), preferences.count(*owner))


def reset_everything(call: Call) -> Message:
    owner = (call.db, call.member.id)
    profiles.drop(*owner)
    call.outlast_restores(points.HABITS_RESET, call.user_id)
    gone = points.reset(*owner, call.now), preferences.forget(*owner, None), overrides.forget(*owner, None)
    return messages.was_reset(call.user_id, *gone)


def reset_control(call: Call, control: str) -> Message:
    owner = (call.db, call.member.id)
    call.outlast_restores(preferences.CONTROL_RESET, f"{call.user_id}/{tombstones.digest(control)}")
    return messages.control_was_reset(
        control, preferences.forget(*owner, control), overrides.forget(*owner, control)
    )


def forget_device(call: Call, typed: str) -> Message:
    name = _meant(typed, device_names(call))
    if name is None:
        raise Refusal(f"I know no device called {battery.device_name(typed)}. `/battery` lists yours.")
    devices.remove(call.db, call.user_id, name)
    call.outlast_restores(devices.DEVICE_FORGOTTEN, f"{call.user_id}/{tombstones.digest(name)}")
    return battery.forgotten(name)


def relearn_hours(call: Call) -> Message:
    points.lift_reset(call.db, call.member.id)
    if last := days.last_begun_by(call.db, call.user_id, call.now):
        for day in days.newest(call.db, call.user_id, last.date, _DAYS_RELEARNED):
            jobs.schedule(call.db, Job(DAY_CHANGED, call.user_id, call.now, day.date.isoformat()))
    return messages.RELEARNING


def control_meant(call: Call, typed: str) -> str:
    control = _meant(typed, controls(call))
    if control is None:
        raise Refusal(
            f"I have learned nothing about {control_name(typed)}. `/habits show` lists what I have."
        )
    return control


def controls(call: Call) -> list[str]:
    return list(dict.fromkeys([*OWN_CONTROLS, *overrides.controls(call.db, call.member.id)]))


def device_names(call: Call) -> list[str]:
    return [device.name for device in devices.of_member(call.db, call.member.id)]


def _meant(typed: str, names: Sequence[str]) -> str | None:
    """As it is written, or else in any letter case and with spaces for underscores."""

    def loosely(name: str) -> list[str]:
        return name.casefold().replace("_", " ").split()

    return (
        typed if typed in names else next((name for name in names if loosely(name) == loosely(typed)), None)
    )
