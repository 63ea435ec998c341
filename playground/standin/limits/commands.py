"""Discord's limits on command definitions and on autocomplete choices."""

import re
from typing import Any

from playground.standin.errors import InvalidForm, Json
from playground.standin.limits import fields

SUBCOMMAND, GROUP = 1, 2
COMMAND_TOTAL = 8000

_VALUE_TYPES = tuple(range(3, 12))
_CHOICE_TYPES: dict[int, tuple[type, ...]] = {3: (str,), 4: (int,), 10: (int, float)}


def check(definitions: Any) -> None:
    commands = fields.objects(definitions, "commands", 100)
    for path, command in commands:
        fields.one_of(command.get("type", 1), f"{path}.type", (1, 2, 3))
        if command.get("type", 1) != 1:
            fields.text(command.get("name"), f"{path}.name", 32, required=True)
            if command.get("description") or command.get("options"):
                raise InvalidForm(path, "A context menu has no description and no options.")
            continue
        _check_named(command, path, (SUBCOMMAND, GROUP, *_VALUE_TYPES))
        if _size(command) > COMMAND_TOTAL:
            raise InvalidForm(path, f"Command exceeds maximum size ({COMMAND_TOTAL})")
    fields.distinct(((each["name"], each.get("type", 1)) for _, each in commands), "commands", "name")


def check_choices(choices: Any, path: str, option_type: int) -> None:
    for choice_path, choice in fields.objects(choices, path, 25):
        fields.text(choice.get("name"), f"{choice_path}.name", 100, required=True)
        if type(choice.get("value")) not in _CHOICE_TYPES.get(option_type, ()):
            raise InvalidForm(f"{choice_path}.value", "Must be of the option's type.")
        fields.text(str(choice["value"]), f"{choice_path}.value", 100)


def _check_named(node: Json, path: str, child_types: tuple[int, ...]) -> None:
    name = node.get("name")
    if not isinstance(name, str) or not re.fullmatch(r"[-\w']{1,32}", name) or name != name.lower():
        raise InvalidForm(
            f"{path}.name", "Must be 1 to 32 lower-case letters, digits, dashes or underscores."
        )
    fields.text(node.get("description"), f"{path}.description", 100, required=True)
    options = fields.objects(node.get("options"), f"{path}.options", 25)
    for option_path, option in options:
        fields.one_of(option.get("type"), f"{option_path}.type", child_types)
        below = {GROUP: (SUBCOMMAND,), SUBCOMMAND: _VALUE_TYPES}.get(option["type"], ())
        _check_named(option, option_path, below)
        _check_value(option, option_path)
    fields.distinct((option["name"] for _, option in options), f"{path}.options", "name")
    if len({option["type"] in _VALUE_TYPES for _, option in options}) > 1:
        raise InvalidForm(f"{path}.options", "Subcommands cannot be mixed with other options.")
    required = [bool(option.get("required")) for _, option in options]
    if required != sorted(required, reverse=True):
        raise InvalidForm(f"{path}.options", "Required options must be placed before non-required options")


def _check_value(option: Json, path: str) -> None:
    check_choices(option.get("choices"), f"{path}.choices", option["type"])
    if option.get("autocomplete") and (option.get("choices") or option["type"] not in _CHOICE_TYPES):
        raise InvalidForm(f"{path}.autocomplete", "Only for text and numbers that have no choices.")
    fields.integer(option.get("min_length"), f"{path}.min_length", 0, 6000)
    fields.integer(option.get("max_length"), f"{path}.max_length", 1, 6000)


def _size(node: Json) -> int:
    own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(_size(child) for key in ("options", "choices") for child in node.get(key) or [])
