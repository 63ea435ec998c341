"""`python -m tests.releases.record` adds the present formats as a case that must open for good."""

import asyncio
import json
import tempfile
import zipfile
from pathlib import Path

from bot.core.config import load_settings
from bot.startup import open_app
from bot.transfer.export import export_member
from storage import migrate
from storage.memory.index import index_of
from tests.support.desk import Desk
from tests.support.populate import populate
from tests.support.spans import at
from tests.transfer.conftest import all_days

HERE = Path(__file__).parent


async def record():
    case = HERE / f"schema-{migrate.known_migrations()[-1].version}"
    case.mkdir()  # a case is never recorded twice
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(load_settings({"DAYKEEPER_DATA_DIR": folder}, Path(folder, ".env"))) as app:
            app.clock.real = lambda: at("10:00")
            desk = await populate(await Desk(app).start())
            await app.db.transact(
                None, lambda db: index_of(db).discard()
            )  # derived, and no part of a release's format
            with app.db.folder.database.opened("read") as connection:
                (case / "database.sql").write_text("\n".join(connection.iterdump()) + "\n", "utf-8")
            export_member(app.db.folder, desk.user_id, Path(folder, "export.zip"), desk.now)
            with zipfile.ZipFile(Path(folder, "export.zip")) as archive:
                archive.extractall(case / "export")
            await desk.wait(0)
            expected = {"now": desk.now, "days": await all_days(desk)}
            (case / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    asyncio.run(record())
