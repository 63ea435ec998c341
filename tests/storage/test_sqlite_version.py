import pytest

from storage.errors import UnusableDatabase
from storage.sqlite import DatabaseFile


def test_too_old_an_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(UnusableDatabase, match=r"3\.32 or newer"):
        DatabaseFile(tmp_path / "daykeeper.db").connect("write")
    assert not list(tmp_path.iterdir())
