"""Real kills of the command line around the rename that decides. power/ replays a kill at every step."""

import signal
from dataclasses import replace

import pytest

from storage import backups, sqlite_engine
from storage.backups import no_progress
from storage.database import engine_for
from storage.errors import WrongKey
from tests.faults.disk import Fault
from tests.faults.power.workload import CAN_ENCRYPT, KEY
from tests.storage.test_startup import NOW, fact, made, start
from tests.support.cli import daykeeper
from tests.support.needs import require

pytestmark = pytest.mark.sqlite_only


def killed(disk, folder, *arguments, within):
    disk.fail(Fault.KILL_AT_RENAME, within=within)
    env = disk.env | {"DAYKEEPER_DATA_DIR": str(folder.root), "DAYKEEPER_DATABASE_KEY": folder.key or ""}
    assert daykeeper(*arguments, cwd=folder.root, cold=True, **env).returncode == -signal.SIGKILL


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    return made(tmp_path / "data")


def test_a_killed_restore_leaves_the_present_database_and_can_be_run_again(own_disk, folder):
    (backup,) = backups.listed(folder)
    killed(own_disk, folder, "restore", backup.path, within="/daykeeper.db")
    assert (start(folder).recovery, fact(folder), list(folder.root.glob(".*"))) == (None, "newer", [])
    engine_for(folder).restore(backup.path, NOW)
    assert fact(folder) == "backed up"


def test_a_killed_encryption_is_not_taken_for_damage_and_can_be_run_again(own_disk, folder):
    require(CAN_ENCRYPT, "the `encrypted` extra")
    killed(own_disk, keyed := replace(folder, key=KEY), "encrypt", within="/backups/")
    with pytest.raises(WrongKey, match="set DAYKEEPER_DATABASE_KEY"):
        start(folder)
    assert sqlite_engine.convert_folder(folder, keyed, no_progress) == []
    assert (start(keyed).recovery, fact(keyed)) == (None, "newer")
    assert not any(b"backed up" in path.read_bytes() for path in folder.root.rglob("*") if path.is_file())
    assert [backup.path.suffix for backup in backups.listed(keyed)] == [".db"]
