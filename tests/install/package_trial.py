"""The ways to install, each into a clean environment."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import aiohttp
import pytest

from tests.install.installing import Installation, clean_env, run, tracked
from tests.support.needs import ROOT, require
from tests.support.stacks import has_a_stack

PACKAGES = ("bot/", "cogs/", "domain/", "playground/", "storage/")


@contextlib.asynccontextmanager
async def playground(*command, cwd, data_dir):
    """Gives its address. Ctrl-C must then end it without a complaint."""
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=cwd,
        env=clean_env(DAYKEEPER_DATA_DIR=data_dir),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    output = ""
    try:
        async with asyncio.timeout(900):
            while not (address := re.search(r"is at (http\S+)", output)):
                line = await process.stdout.readline()
                assert line, output
                output += line.decode()
        yield address[1]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGINT)
        output += (await process.communicate())[0].decode()
    assert not has_a_stack(output), output


async def assert_it_serves_and_its_bot_works(address):
    origin, secret = address.split("/#")
    static = [name.removeprefix("playground") for name in tracked(ROOT) if "playground/static/" in name]
    async with aiohttp.ClientSession(origin) as http:
        for path in ["/", *(path for path in static if not path.endswith(".html"))]:
            assert (await http.get(path)).status == 200, path
        lived = await http.post(
            "/api/controls/simulate_hour", params={"key": secret}, json={"kind": "focused"}
        )
        assert lived.status == 200, await lived.text()
        log = await (await http.post("/api/log", params={"key": secret})).json()
    assert "ERROR" not in log["log"]  # such as a chart that could not be drawn


def test_the_wheel_holds_every_tracked_file_of_the_packages_and_no_other(wheel, repository):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {name for name in tracked(repository) if name.startswith(PACKAGES)}


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
async def test_an_installation_scores_a_file_and_runs_the_demo_and_the_playground(origin, request, tmp_path):
    installed = Installation(tmp_path, request.getfixturevalue(origin))
    shutil.copy(ROOT / "examples/spans.json", installed.folder)
    days = json.loads(installed.daykeeper("score", "spans.json", "--timezone", "UTC", "--json"))["days"]
    assert days[0]["focused_minutes"] > 0
    assert "Ada opts in" in installed.daykeeper("demo")
    command = (installed.program, "playground", "--port", "0")
    async with playground(*command, cwd=installed.folder, data_dir=tmp_path / "data") as address:
        await assert_it_serves_and_its_bot_works(address)


async def test_the_readmes_two_commands_work_on_a_fresh_clone(repository, tmp_path):
    require(shutil.which("make"), "make")
    run("git", "clone", repository, clone := tmp_path / "a clone", cwd=tmp_path)
    assert re.findall(r"^make \w+", (clone / "README.md").read_text("utf-8"), re.M)[:2] == [
        "make run",
        "make test",
    ]
    python = f"PYTHON={sys.executable}"
    async with playground("make", "run", python, cwd=clone, data_dir=tmp_path / "data") as address:
        await assert_it_serves_and_its_bot_works(address)
    # All of its lint, and enough of its tests to see them run: `make test` itself runs the rest.
    assert " passed" in run("make", "test", python, cwd=clone, PYTEST_ADDOPTS="tests/core/test_cli.py")
    assert run("git", "status", "--porcelain", cwd=clone) == ""
