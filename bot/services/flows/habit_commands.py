"""`/habits`, which covers what is learned about hours and choices, and also about nudges."""

from dataclasses import replace

from bot.messages.model import Message
from bot.services.call import Call
from bot.services.flows import learning
from bot.services.habits import resetting, views
from domain.refusal import Refusal


def show_habits(call: Call) -> Message:
    shown = views.show_habits(call)
    return replace(shown, fields=(*shown.fields, *learning.nudge_fields(call)))


def reset_habits(call: Call, typed_control: str | None, typed_device: str | None) -> Message:
    """With neither, everything."""
    if typed_control is not None and typed_device is not None:
        raise Refusal("Give a control or a device, not both.")
    if typed_device is not None:
        return resetting.forget_device(call, typed_device)
    control = None if typed_control is None else resetting.control_meant(call, typed_control)
    if control in (None, "nudge_gap"):
        learning.reset_nudges(call)
    return resetting.reset_control(call, control) if control else resetting.reset_everything(call)
