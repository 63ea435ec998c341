"""What a person enters into options, menus and forms, checked as Discord's client checks it."""

from __future__ import annotations

from typing import Any

from playground.standin import payloads
from playground.standin.errors import ClientRefusal, Json
from playground.standin.limits.messages import FILE_BYTES
from playground.standin.model import LABEL, ROW, STRING_MENU, TEXT_INPUT, Attachment, Upload, User
from playground.standin.places import Channel, Role

STRING, INTEGER, BOOLEAN, USER, CHANNEL, ROLE, MENTIONABLE, NUMBER, ATTACHMENT = range(3, 12)

_ACCEPTS: dict[int, tuple[str, tuple[type, ...]]] = {
    STRING: ("text", (str,)),
    INTEGER: ("a whole number", (int,)),
    BOOLEAN: ("true or false", (bool,)),
    USER: ("a person", (User,)),
    CHANNEL: ("a channel", (Channel,)),
    ROLE: ("a role", (Role,)),
    MENTIONABLE: ("a person or a role", (User, Role)),
    NUMBER: ("a number", (int, float)),
    ATTACHMENT: ("a file", (Upload,)),
}
MENU_HOLDS = {5: USER, 6: ROLE, 7: MENTIONABLE, 8: CHANNEL}


class Entries:
    """Turns one interaction's values into JSON, collecting the objects that they name as `resolved`."""

    def __init__(self, user: User, where: Channel) -> None:
        self._user = user
        self._where = where
        self.resolved: dict[str, Json] = {}
        self.attachments: list[Attachment] = []

    def completed(self, data: Json) -> Json:
        return data | {"resolved": self.resolved} if self.resolved else data

    def option(self, option: Json, value: Any) -> Any:
        name, kind = option["name"], option["type"]
        wanted, types = _ACCEPTS[kind]
        if not isinstance(value, types) or (isinstance(value, bool) and kind != BOOLEAN):
            raise ClientRefusal(f"{name} takes {wanted}, not {value!r}.")
        choices = [choice["value"] for choice in option.get("choices") or []]
        if choices and value not in choices:
            raise ClientRefusal(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}.")
        if isinstance(value, str):
            limits = max(option.get("min_length") or 1, 1), option.get("max_length") or 6000
            _within(f"The length of {name}", len(value), *limits)
        elif isinstance(value, int | float):
            _within(name, value, option.get("min_value", -(2**53)), option.get("max_value", 2**53))
        elif isinstance(value, User | Channel | Role | Upload):
            return self._resolve(option, value)
        return value

    def menu(self, menu: Json, values: list[Any]) -> list[str]:
        _within("The number of choices", len(values), menu.get("min_values", 1), menu.get("max_values", 1))
        if menu["type"] != STRING_MENU:
            option = {**menu, "name": "This menu", "type": MENU_HOLDS[menu["type"]]}
            return [self.option(option, value) for value in values]
        known = {entry[key]: entry["value"] for key in ("label", "value") for entry in menu["options"]}
        if unknown := [value for value in values if value not in known]:
            raise ClientRefusal(f"The menu has no {unknown[0]!r}.")
        return [known[value] for value in values]

    def form(self, components: list[Json], fields: dict[str, Any]) -> list[Json]:
        """Fields go by custom_id or by label."""
        left = dict(fields)
        filled = [self._fill(component, left) for component in components]
        if left:
            raise ClientRefusal(f"The form has no field {next(iter(left))!r}.")
        return filled

    def _fill(self, part: Json, left: dict[str, Any], label: str = "") -> Json:
        filled = {"type": part["type"], "id": part["id"]}
        if part["type"] == ROW:
            return filled | {"components": [self._fill(child, left) for child in part["components"]]}
        if part["type"] == LABEL:
            return filled | {"component": self._fill(part["component"], left, part["label"])}
        if "custom_id" not in part:
            return filled
        label = label or part.get("label", "")
        filled["custom_id"] = part["custom_id"]
        value = left.pop(part["custom_id"] if part["custom_id"] in left else label, part.get("value"))
        if not value and part.get("required", True):
            raise ClientRefusal(f"{label} is required.")
        if part["type"] != TEXT_INPUT:
            return filled | {"values": self.menu(part, as_list(value)) if value else []}
        return filled | {"value": self._text(part, label, value) if value else ""}

    def _text(self, part: Json, label: str, value: object) -> Any:
        longest = part.get("max_length") or 4000
        return self.option({**part, "name": label, "type": STRING, "max_length": longest}, value)

    def _resolve(self, option: Json, value: User | Channel | Role | Upload) -> str:
        server = self._where.server
        if isinstance(value, Upload):
            _within(f"The size of {value.name} in bytes", len(value.data), 0, FILE_BYTES)
            world = self._where.world
            self.attachments.append(world.attach(value))
            return self._note("attachments", payloads.attachment(self.attachments[-1], world.base_url))
        if isinstance(value, User):
            if server and value.id in server.members:
                member = payloads.member(server, value)
                del member["user"]
                member["permissions"] = str(self._where.permissions_of(value).value)
                self.resolved.setdefault("members", {})[str(value.id)] = member
            return self._note("users", payloads.user(value))
        if isinstance(value, Role):
            if not server or value not in server.roles:
                raise ClientRefusal(f"{option['name']} takes a role of this server.")
            return self._note("roles", payloads.role(value))
        granted = value.permissions_of(self._user)
        if not granted or value.server is not server:
            raise ClientRefusal(f"{option['name']} takes a channel that you can see from here.")
        if value.type not in (option.get("channel_types") or [value.type]):
            raise ClientRefusal(f"{option['name']} does not take that kind of channel.")
        return self._note("channels", payloads.channel(value) | {"permissions": str(granted.value)})

    def _note(self, kind: str, payload: Json) -> str:
        self.resolved.setdefault(kind, {})[payload["id"]] = payload
        return str(payload["id"])


def as_list(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def _within(what: str, value: float, least: float | None, most: float | None) -> None:
    if least is not None and not value >= least:
        raise ClientRefusal(f"{what} must be at least {least}.")
    if most is not None and value > most:
        raise ClientRefusal(f"{what} must be at most {most}.")
