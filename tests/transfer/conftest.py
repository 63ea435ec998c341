import json
from datetime import date

import pytest

from bot.core import temp_files
from bot.focus import views as focus_views
from bot.startup import open_app
from bot.transfer import staging
from bot.transfer.export import export_member
from bot.transfer.importer import Importer
from tests.support.databases import settings_for
from tests.support.desk import Desk
from tests.support.populate import populate


@pytest.fixture
async def full(desk):
    return await populate(desk)


@pytest.fixture
async def elsewhere(tmp_path, full):
    """Another installation, at the same moment, that has never heard of the member."""
    async with open_app(settings_for(tmp_path / "other")) as app:
        app.clock.real = full.app.clock.now
        yield Desk(app, user_id=2002)


@pytest.fixture
def exported(full, tmp_path):
    export_member(full.app.db.folder, full.user_id, tmp_path / "export.zip", full.now)
    return tmp_path / "export.zip"


async def import_file(desk, source, max_bytes=2**30):
    member = await desk.ask(staging.get_import_target)
    target = temp_files.staged_path(desk.app.db.folder, desk.user_id, "test")
    staging.stage_import(
        staging.ImportRequest(source, source.name, desk.user_id, member, desk.now, max_bytes), target
    )
    tally = staging.read_summary(target).tally
    await Importer(desk.app).apply_all()
    assert await desk.rows("SELECT error FROM imports WHERE error <> ''") == []
    await desk.wait(0)
    return tally


async def all_days(desk):
    dates = await desk.rows("SELECT date FROM days WHERE member_id = ? ORDER BY date", desk.user_id)
    return [await desk.ask(focus_views.day_as_json, date.fromisoformat(on)) for (on,) in dates]


async def contents(desk):
    tables = (
        "members",
        "rules",
        "breaks",
        "days",
        "intervals",
        "spans",
        "mood_log",
        "mood_snapshots",
        "chat_turns",
    )
    return json.dumps(
        {table: sorted(map(str, await desk.rows(f"SELECT * FROM {table}"))) for table in tables}
    )
