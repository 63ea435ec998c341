"""Real installations in temporary folders, which see nothing of the checkout or of its environment."""

import os
import shutil
import subprocess
import sys

from playground.process import BotProcess
from tests.support.needs import ROOT, require

_NOT_INHERITED = ("PYTHONPATH", "VIRTUAL_ENV", "MAKE", "MFLAGS", "PYTEST_", "DISCORD_", "DAYKEEPER_", "LLM_")


def clean_env(**more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    return kept | {name: str(value) for name, value in more.items()}


def run(*command, cwd, **env):
    """Returns its output. It must succeed."""
    done = subprocess.run(command, cwd=cwd, env=clean_env(**env), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def tracked(repository):
    return run("git", "ls-files", "-z", cwd=repository).rstrip("\0").split("\0")


def snapshot(to):
    """A repository of the tracked files as they are now, so that a change is tried before its commit."""
    require(os.name == "posix" and shutil.which("git") and (ROOT / ".git").exists(), "a clone, on Unix")
    for name in tracked(ROOT):
        if (ROOT / name).exists():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, to / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "--force", "."), (*author, "commit", "--message", "Now")):
        run("git", *step, cwd=to)
    return to


class Installation:
    """An environment and a working folder, both under `root`."""

    def __init__(self, root, requirement):
        self.root, self.folder = root, root / "work"
        self.program = root / "env/bin/daykeeper"
        self.folder.mkdir(parents=True)
        run(sys.executable, "-m", "venv", root / "env", cwd=root)
        self.install(requirement)

    def install(self, requirement):
        pip = (self.root / "env/bin/pip", "install", "--quiet", "--no-compile")
        run(*pip, "-c", ROOT / "constraints.txt", requirement, cwd=self.folder)

    def daykeeper(self, *arguments):
        return run(self.program, *arguments, cwd=self.folder, DAYKEEPER_DATA_DIR=self.root / "data")

    def take_over(self, live, **env):
        use_program(live, self.folder, [self.program, "run"], **env)


def use_program(live, folder, command, **env):
    """Its next start is of this command, on the same data folder, stand-in and clock."""
    in_folder = ["sh", "-c", 'cd "$0" && exec "$@"', *map(str, [folder, *command])]
    live.bot = BotProcess(live.discord, live.bot.data_dir, env, live.bot.offset, in_folder)
    live.bot.env.pop("PYTHONPATH", None)
