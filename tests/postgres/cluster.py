"""A PostgreSQL server of a test's own, which it may crash."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.needs import require


class Cluster:
    def __init__(self):
        installed = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
        self._programs = Path(require(installed[0], "PostgreSQL's initdb")).resolve().parent
        self._user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        self.folder = Path(tempfile.mkdtemp())
        if self._user:
            shutil.chown(self.folder, self._user)
        self.url = f"postgresql://daykeeper@/postgres?host={self.folder}"

    def __enter__(self):
        self._run("initdb", "--no-sync", "--auth=trust", "--username=daykeeper", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--log", self.folder / "log", "-o", f"-k {self.folder} -h ''")

    def crash(self):
        """Without a checkpoint, so that the next start recovers from the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, *arguments, "-D", self.folder / "data"]
        subprocess.run(command, user=self._user, cwd="/", check=check, stdout=subprocess.DEVNULL)
