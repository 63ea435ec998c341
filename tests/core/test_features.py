import subprocess
import sys
from pathlib import Path

from bot.core.hooks import JOBS, run_job
from storage.jobs import Job

# Prints what is registered by `bot.features`, and then by all of `bot`.
_COUNT = """
import importlib, pkgutil
import bot.features
from bot.core import actions, hooks
from bot.discord_io import callbacks

def registered():
    found = [*hooks.JOBS, *actions.ACTIONS, *actions.INTENTS, *callbacks._BY_TOPIC]
    for hook in vars(hooks).values():
        found += hook._callbacks if isinstance(hook, hooks.Hook) else []
    return sorted(map(str, found))

print(registered())
for module in pkgutil.walk_packages(bot.__path__, "bot."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(registered())
"""


def test_importing_the_features_registers_all_that_any_module_declares():
    listed, everything = subprocess.check_output(
        [sys.executable, "-c", _COUNT], cwd=Path(__file__).parents[2], text=True
    ).splitlines()
    assert listed == everything
    assert "score_recent" in listed


async def test_a_job_that_belongs_to_no_member_runs_for_no_user(app, monkeypatch):
    users = []
    monkeypatch.setitem(JOBS, "note", lambda ctx, _: users.append(getattr(ctx, "user_id", None)))
    for member_id in (None, 7):
        run_job(app.system_context(None), Job("note", member_id, 0))
    assert users == [None, 7]
