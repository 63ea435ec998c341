"""A user's computer in a temporary folder: its own home, and service managers that only take notes."""

import asyncio
import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

from bot.cli.commands import app
from bot.cli.terminal import CommandFailed
from domain.refusal import Refusal
from playground.process import free_port

DAYKEEPER = (sys.executable, "-P", "-m", "bot")
_MANAGER = """#!/bin/sh
echo "${0##*/} $*" >> "$HOME/calls"
[ ! -e "$HOME/broken" ] || { echo No bus. >&2; exit 1; }
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Sandbox:
    def __init__(self, root, monkeypatch, capsys):
        self.home = root / "Ada Lovelace"
        self.folder = self.home / "my bot"
        self.data_dir = self.home / "data"
        self.folder.mkdir(parents=True)
        self._monkeypatch, self._capsys = monkeypatch, capsys
        (tools := root / "tools").mkdir()
        for name in ("systemctl", "launchctl", "schtasks"):
            (tools / name).write_text(_MANAGER)
            (tools / name).chmod(0o755)
        for name in [name for name in os.environ if name.startswith(("DISCORD_", "DAYKEEPER_", "XDG_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.chdir(self.folder)
        monkeypatch.setattr("bot.cli.forward.start_logging", lambda level: None)  # it would unseat pytest's

    @property
    def calls(self):
        notes = self.home / "calls"
        return notes.read_text().splitlines() if notes.exists() else []

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def write_env(self, discord, **changes):
        values = {
            "DISCORD_TOKEN": discord.token,
            "DISCORD_API_URL": discord.api_url,
            "DISCORD_GATEWAY_URL": discord.gateway_url,
            "DAYKEEPER_DATA_DIR": self.data_dir,
            "DAYKEEPER_PORT": free_port(),
            "DAYKEEPER_EMBEDDING_MODEL": "off",  # or each doctor would load it
            "FASTEMBED_CACHE_PATH": os.environ["FASTEMBED_CACHE_PATH"],
        } | changes
        path = Path(self.folder / ".env")
        path.write_text("".join(f"{name}={value}\n" for name, value in values.items() if value))
        return path

    async def run(self, *arguments, answers=""):
        """The command in this process, which saves the second that each start would take."""
        self._monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(answers.encode())))
        self._capsys.readouterr()
        code = await asyncio.to_thread(_exit_code, [str(argument) for argument in arguments])
        return Result(code, *self._capsys.readouterr())

    async def spawn(self, *arguments, command=DAYKEEPER):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        return await asyncio.create_subprocess_exec(*command, *map(str, arguments), **pipes)

    async def run_process(self, *arguments, answers="", command=DAYKEEPER):
        process = await self.spawn(*arguments, command=command)
        out, err = await process.communicate(answers.encode())
        return Result(process.returncode, out.decode(), err.decode())


def _exit_code(arguments):
    try:
        app(arguments, prog_name="daykeeper")
    except (Refusal, CommandFailed) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, Refusal) else 1
    except SystemExit as ending:
        return ending.code
