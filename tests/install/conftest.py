import sys

import pytest

from tests.install.installing import run, snapshot


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    return snapshot(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="session")
def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="session")
def wheel(git_url, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", git_url, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built
