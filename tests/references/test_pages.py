import re

from bot.core.config import Settings, load_settings
from tests.references import commands
from tests.support.needs import ROOT

FIELDS = {field.alias: name for name, field in Settings.model_fields.items()}


async def test_the_page_of_commands_is_what_the_code_registers(app):
    assert commands.PAGE.read_text("utf-8") == await commands.page(app), "It is stale; run `make docs`."


def test_each_default_on_the_page_of_settings_is_the_codes(tmp_path):
    stated = {}
    for line in (ROOT / "docs/settings.md").read_text("utf-8").splitlines():
        if row := re.fullmatch(r"\| (`(?:D|LLM)[^|]+) \| ([^|]+) \|.+\|", line):
            names, values = (re.findall("`([^`]+)`", cell) for cell in row.groups())
            if all(re.fullmatch("`[^`]+`", part) for part in row[2].split(", ")):
                stated |= dict(zip(names, values, strict=True))
    defaults = load_settings({}, tmp_path / ".env")

    assert load_settings(stated, tmp_path / ".env").model_dump() == defaults.model_dump()
    numbers = {alias for alias, name in FIELDS.items() if type(getattr(defaults, name)) in (int, float)}
    assert numbers - set(stated) == {"DAYKEEPER_CLOCK_OFFSET"}


def test_the_example_file_names_only_settings_that_exist():
    named = re.findall(r"^#?([A-Z_]+)=", (ROOT / ".env.example").read_text("utf-8"), re.M)
    assert set(named) - set(FIELDS) == set()
