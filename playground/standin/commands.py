"""The registered slash commands and message menus, as a person's client lists and invokes them."""

from collections.abc import Iterator
from dataclasses import dataclass

from playground.standin.errors import ClientRefusal, Json
from playground.standin.limits.commands import GROUP, SUBCOMMAND
from playground.standin.model import User
from playground.standin.places import Channel

MESSAGE_MENU = 3


@dataclass(frozen=True)
class Command:
    """Something that can be run: the definitions from the top-level command down to its subcommand."""

    path: tuple[Json, ...]

    @property
    def name(self) -> str:
        return " ".join(step["name"] for step in self.path)

    @property
    def options(self) -> dict[str, Json]:
        return {option["name"]: option for option in self.path[-1].get("options") or []}

    def option(self, name: str) -> Json:
        if name not in self.options:
            raise ClientRefusal(f"/{self.name} has no option {name!r}.")
        return self.options[name]

    def data(self, options: list[Json]) -> Json:
        top, *below = self.path
        for step in reversed(below):
            options = [{"name": step["name"], "type": step["type"], "options": options}]
        return {"id": top["id"], "name": top["name"], "type": 1, "options": options}


def offered(user: User, where: Channel) -> Iterator[Command]:
    for definition in where.world.commands:
        if definition["type"] == 1 and _may_use(definition, user, where):
            yield from _leaves((definition,))


def find(name: str, user: User, where: Channel) -> Command:
    name = name.removeprefix("/")
    for command in offered(user, where):
        if command.name == name:
            return command
    raise ClientRefusal(f"There is no command /{name} for {user.name} here.")


def menus(user: User, where: Channel) -> list[Json]:
    usable = (each for each in where.world.commands if _may_use(each, user, where))
    return [each for each in usable if each["type"] == MESSAGE_MENU]


def find_menu(name: str, user: User, where: Channel) -> Json:
    for menu in menus(user, where):
        if menu["name"] == name:
            return menu
    raise ClientRefusal(f"There is no {name!r} in this message's menu for {user.name}.")


def _leaves(path: tuple[Json, ...]) -> Iterator[Command]:
    children = [child for child in path[-1].get("options") or [] if child["type"] in (SUBCOMMAND, GROUP)]
    if not children:
        yield Command(path)
    for child in children:
        yield from _leaves((*path, child))


def _may_use(definition: Json, user: User, where: Channel) -> bool:
    contexts = definition.get("contexts") or ([0, 1] if definition.get("dm_permission", True) else [0])
    if not where.server:
        return 1 in contexts
    if 0 not in contexts or where.server.id not in where.world.servers:
        return False
    needed = definition["default_member_permissions"]
    if needed is None or where.server.commands_open_to_all:
        return True
    bits = int(needed) or 1 << 3  # Zero means administrators only.
    return where.permissions_of(user).value & bits == bits
