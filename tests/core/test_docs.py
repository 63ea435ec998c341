"""The manual keeps in step with the code."""

import re

import typer.main

from bot.cli.main import app as command_line
from bot.client import Daykeeper
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Without the page that is generated: each command is also to be explained.
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "commands.md")


async def test_every_slash_command_and_route_is_in_the_manual(app):
    client = Daykeeper(app)
    await client.load_cogs()
    commands = [f"`/{command.qualified_name}" for command in client.tree.walk_commands()]
    routes = [route.resource.canonical.partition("{")[0] for route in client.web._routes.router.routes()]
    assert [name for name in commands + routes if name not in MANUAL] == []


def test_every_command_of_the_command_line_is_in_the_manual():
    commands = typer.main.get_command(command_line).commands
    assert [
        name for name in commands if not commands[name].hidden and f"daykeeper {name}" not in MANUAL
    ] == []


def test_every_link_within_the_project_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            headings = (
                re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor and target.exists() else []
            )
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
