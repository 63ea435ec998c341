"""A start reads every page of a large database unless it is as a clean stop left it."""

import os
import shutil

import pytest

from storage import integrity, recovery
from storage.integrity import check_folder
from tests.storage.test_startup import DAMAGE, fact, made, put, start


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "CHECKED_AT_EVERY_START", 0)
    with integrity.marking_clean_shutdown(folder := made(tmp_path)):
        put(folder, "newest")
    return folder


@pytest.fixture
def depths(monkeypatch):
    def examine(folder, depth, **how):
        asked.append(depth)
        return check_folder(folder, depth, **how)

    asked = []
    monkeypatch.setattr(recovery, "check_folder", examine)
    return asked


def test_after_a_clean_stop_only_the_schema_is_read(folder, depths):
    start(folder)
    assert (depths, fact(folder)) == (["schema"], "newest")


def crash(folder):
    with pytest.raises(RuntimeError), integrity.marking_clean_shutdown(folder):
        raise RuntimeError


def copy_back(folder):
    shutil.copy2(folder.database.path, copy := folder.root / "copy")
    copy.replace(folder.database.path)


@pytest.mark.parametrize("happening", [crash, copy_back, lambda folder: folder.database.log.touch()])
def test_after_anything_else_the_pages_are_checked(folder, depths, happening):
    happening(folder)
    start(folder)
    assert depths == ["pages"]


def test_damage_done_to_a_stopped_database_is_found_before_it_is_used(folder):
    path = folder.database.path
    written = path.stat().st_mtime_ns
    path.write_bytes(DAMAGE["a page of rubbish"](path.read_bytes()))
    os.utime(path, ns=(written, written + 10**9))  # the file system's clock may not have ticked yet
    assert (start(folder).recovery.problem, fact(folder)) == ("the database is damaged", "backed up")


def test_damage_met_while_running_outweighs_a_clean_shutdown(folder, depths):
    folder.full_check_marker.touch()
    start(folder)
    assert depths == ["all"]
