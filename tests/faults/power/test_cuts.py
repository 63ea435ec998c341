"""Cuts the power after a sample of the steps of a data folder's life, or with POWER_CUTS=all after each."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from storage.errors import StorageError
from tests.faults.power import log
from tests.faults.power.promises import LOST, Promises
from tests.faults.power.replay import FATES, KEPT, TORN, Replay, write_out
from tests.faults.power.workload import CAN_ENCRYPT
from tests.support.needs import ROOT, require

pytestmark = pytest.mark.sqlite_only

EVERY_CUT = os.environ.get("POWER_CUTS") == "all"
SEED = os.environ.get("POWER_SEED", "1")
STAGES = ["first start", "commits and checkpoints", "backup", "erasure", "migration", "restore", "recovery"]


class Life:
    def __init__(self, library, place, *pragmas):
        self.root = place / "data"
        self.root.mkdir()
        env = {"LD_PRELOAD": str(library), "DISK_ROOT": str(self.root), "DISK_LOG": str(place / "log")}
        command = [sys.executable, "-m", "tests.faults.power.workload", *pragmas]
        subprocess.run(command, env=os.environ | env, cwd=ROOT, check=True)
        self.entries = list(log.read(place / "log"))

    def steps(self):
        replay, promises = Replay(self.root), Promises()
        for number, entry in enumerate(self.entries):
            if entry.what == "say":
                promises.hear(entry.data.decode())
            else:
                replay.apply(entry)
            yield number, replay, promises

    def cuts(self, stage):
        """Some of each kind of step, or it would be nearly all writes. Fewer where a check is slow."""
        by_kind, chance = defaultdict(list), random.Random(SEED)
        for number, _, promises in self.steps():
            if promises.stage == stage and not promises.suspended:
                by_kind[self.entries[number].what].append(number)
        most = len(self.entries) if EVERY_CUT else 1 if stage == "encryption" else 2
        sample = {cut for cuts in by_kind.values() for cut in chance.sample(cuts, min(most, len(cuts)))}
        if stage == "commits and checkpoints":
            return sample.union(by_kind["say"])  # just after an acknowledgement, a missing sync shows
        return sample if stage == "encryption" else sample.union(by_kind["rename"])

    def broken_promises(self, stage, place):
        cuts, broken = self.cuts(stage), {}
        assert cuts
        for number, replay, promises in self.steps():
            for fate in FATES if number in cuts else ():
                write_out(replay.files(fate, random.Random(f"{SEED} {number}")), place)
                try:
                    promises.check(place)
                except (AssertionError, StorageError, EOFError) as error:
                    entry = self.entries[number]
                    broken[number, entry.what, Path(entry.path).name, fate] = str(error).splitlines()[0]
                shutil.rmtree(place)
        print(f"\n{stage}: {len(cuts)} cuts, {len({key[0] for key in broken})} with a broken promise")
        return broken


@pytest.fixture(scope="module")
def life(library, tmp_path_factory):
    return Life(library, tmp_path_factory.mktemp("life"))


@pytest.fixture
def place(tmp_path):
    """In memory where possible: each rebuilt folder is opened by code that syncs."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else tmp_path) as name:
        yield Path(name, "cut")


def test_the_log_holds_every_change_to_the_folder(life):
    kinds = Counter(entry.what for entry in life.entries)
    assert set(kinds) == {"create", "mkdir", "write", "truncate", "sync", "rename", "unlink", "say"}
    *_, (_, replay, _) = life.steps()
    assert replay.files(KEPT) == {
        path.relative_to(life.root): path.read_bytes() if path.is_file() else None
        for path in life.root.rglob("*")
        if not path.name.endswith("-shm")
    }


def test_the_replay_loses_and_tears_only_what_was_not_synced():
    replay = Replay(Path("/data"))
    for what, inode, path, data in [
        ("create", 1, "/data/a", b""),
        ("write", 1, "/data/a", b"o" * 1024),
        ("sync", 1, "/data/a", b""),
        ("sync", 0, "/data", b""),
        ("write", 1, "/data/a", b"n" * 1024),
        ("rename", 0, "/data/a", b"/data/b"),
    ]:
        replay.apply(log.Entry(what, inode, 0, path, data))
    outcomes = [replay.files(TORN, random.Random(seed)) for seed in range(200)]
    assert {(path.name, data[::512]) for files in outcomes for path, data in files.items()} == {
        (name, data) for name in "ab" for data in (b"oo", b"on", b"no", b"nn")
    }


@pytest.mark.parametrize("stage", [*STAGES, "encryption"])
def test_a_power_cut_or_a_kill_at_any_step_breaks_no_promise(life, stage, place):
    require(CAN_ENCRYPT or stage != "encryption", "the `encrypted` extra")
    assert life.broken_promises(stage, place) == {}


def test_the_same_cuts_lose_acknowledged_actions_with_synchronous_normal(library, tmp_path, place):
    careless = Life(library, tmp_path, "synchronous = NORMAL")
    broken = careless.broken_promises("commits and checkpoints", place)
    assert set(broken.values()) == {LOST}
    assert KEPT not in {fate for *_, fate in broken}  # which is why no kill can show this
