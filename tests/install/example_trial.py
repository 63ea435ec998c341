"""The walk-through in docs/architecture.md, done on a copy of the project."""

import io
import json
import shutil
import sys
import zipfile

from playground.standin.model import Upload
from tests.install.installing import run, snapshot, use_program
from tests.support.needs import ROOT

EXAMPLE = ROOT / "examples/water"


def with_row(exported, table, **row):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(exported)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            own = json.dumps({"table": table, "row": row})
            new.writestr(name, own if name == "other_rows.jsonl" else old.read(name))
    return Upload("changed.zip", changed.getvalue())


def test_the_walk_through_shows_the_examples_files_as_they_are():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    files = [*EXAMPLE.rglob("*.py"), *EXAMPLE.rglob("*.sql")]
    assert len(files) == 5
    assert [file.name for file in files if file.read_text("utf-8") not in page] == []


async def test_five_new_files_make_a_command_whose_table_is_saved_exported_and_erased(unstarted, tmp_path):
    live, ada, copy = unstarted, unstarted.ada, snapshot(tmp_path / "copy")
    await live.bot.start()
    await live.join()
    await live.bot.stop()
    shutil.copytree(EXAMPLE, copy, dirs_exist_ok=True)
    run(sys.executable, "-m", "mypy", "cogs/water.py", cwd=copy)
    use_program(live, copy, [sys.executable, "-m", "bot", "run"])
    await live.bot.start()

    assert "3 of 8" in (await ada.command("water", glasses=3)).text
    await live.restart()
    assert "4 of 8" in (await ada.command("water")).text
    (exported,) = (await ada.command("data export")).files.values()
    await ada.press(await ada.command("data erase"), "Erase everything")
    assert live.count("water") == 0

    await live.join()
    for _ in range(2):
        await ada.command("data import", file=Upload("export.zip", exported), timeout=60)
    assert live.rows("SELECT member_id, glasses FROM water") == [(ada.id, 4)]
    for table, row, refusal in [
        ("members", {"zone": "UTC"}, "no table"),
        ("water", {"member_id": 1, "date": "2026-01-01", "glasses": 1}, "does not fit"),
        ("water", {"date": "2026-01-01", "glasses": "many"}, "does not fit"),
    ]:
        assert refusal in (await ada.command("data import", file=with_row(exported, table, **row))).text
    assert live.count("water") == 1
