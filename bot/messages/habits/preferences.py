"""A learned preference in words."""

import json

from bot.messages import words
from domain.habits.context import IDLE, Intent, Power, context_named
from domain.habits.preferences import IN_MINUTES, OWN_CONTROLS, Learned
from domain.habits.workload import OTHER
from domain.text import shortened

_POWER = {Power.AC: "plugged in", Power.BATTERY: "on battery", Power.LOW_BATTERY: "on a low battery"}
_INTENT = {Intent.SPRINT: "in a sprint", Intent.WORK: "in working hours", Intent.OFF: "off duty"}
_WORKLOADS = {
    "code": "coding",
    "office": "office work",
    "design": "design work",
    "study": "studying",
    "social": "social media",
    "productive": "other work",
    "distracting": "distractions",
}


def why(learned: Learned) -> str:
    """A clause: "you chose that 4 out of 5 times on battery in working hours"."""
    return f"you chose that {_how_often(learned)} {_circumstances(learned.context)}"


def line(learned: Learned) -> str:
    evidence = f"{_how_often(learned)} {_circumstances(learned.context)}"
    return f"{control_name(learned.control)}: **{_value(learned)}**, {evidence} ({learned.confidence:.0%})"


def control_name(control: str) -> str:
    return control.replace("_", " ").capitalize() if control in OWN_CONTROLS else _quoted(control)


def workload_name(workload: str) -> str:
    return _WORKLOADS.get(workload) or _quoted(workload)


def _how_often(learned: Learned) -> str:
    if learned.occurrences == learned.out_of:
        return words.counted(learned.occurrences, "time")
    return f"{learned.occurrences:,} out of {learned.out_of:,} times"


def _circumstances(name: str) -> str:
    context = context_named(name)
    if context is None:
        return f"in {_quoted(name)}"
    after = "" if context.workload in (IDLE, OTHER) else f", after {workload_name(context.workload)}"
    return f"{_POWER.get(context.power, '')} {_INTENT[context.intent]}{after}".strip()


def _value(learned: Learned) -> str:
    value = learned.value
    text = _quoted(
        value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
    )
    return f"{text} min" if learned.control in IN_MINUTES and type(value) in (int, float) else text


def _quoted(text: str) -> str:
    return words.plain(shortened(text, 40))
