import asyncio
import os
import subprocess
import sys
import tempfile

from tests.support import databases, forking
from tests.support.stacks import has_a_stack


def daykeeper(*arguments, cwd, cold=False, **env):
    """Runs the real command, with none of the developer's own settings. `cold` asks for a new interpreter."""
    clean = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("DISCORD_", "DAYKEEPER_", "LLM_"))
    }
    if "DAYKEEPER_DATA_DIR" in env and "DAYKEEPER_DATABASE_URL" not in env:
        env |= databases.env_for(env["DAYKEEPER_DATA_DIR"])
    run = _forked if forking.AVAILABLE and not cold else _cold
    done = run([str(argument) for argument in arguments], cwd, clean | env)
    assert not has_a_stack(done.stderr), done.stderr
    return done


async def beside(bot, *arguments, **env):
    """With the settings and clock of a bot that the test runs."""
    settings = bot.env | {"DAYKEEPER_CLOCK_OFFSET": str(bot.offset)} | env
    return await asyncio.to_thread(daykeeper, *arguments, cwd=bot.data_dir.parent, **settings)


def _cold(arguments, cwd, env):
    command = [sys.executable, "-m", "bot", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=env, check=False)


def _forked(arguments, cwd, env):
    def scratch():
        return tempfile.TemporaryFile("w+", encoding="utf-8")

    with scratch() as nothing, scratch() as output, scratch() as errors:
        code = forking.Fork(arguments, cwd, env, [file.fileno() for file in (nothing, output, errors)]).wait()
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(arguments, code, output.read(), errors.read())
