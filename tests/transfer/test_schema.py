"""Walks the schema, so that a new table cannot be forgotten by export or erasure."""

import zipfile

import pytest

from bot.privacy import privacy
from bot.settings import settings
from bot.transfer.export import declared_tables, kinds, plain_tables
from storage.tables import IMPERSONAL, OF_A_SERVER, personal
from tests.support.desk import Desk
from tests.support.populate import populate

PERSONAL = declared_tables()


async def tables(desk):
    """Without the search index, which is derived."""
    names = await desk.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name for (name,) in names if not name.startswith("search_")}


async def rows_of(desk, member_id):
    owner = {table: "id" if table == "members" else "member_id" for table in PERSONAL}
    return {
        table: await desk.rows(f"SELECT * FROM {table} WHERE {owner[table]} = ?", member_id)
        for table in PERSONAL
    }


@pytest.mark.sqlite_only
async def test_every_table_hangs_off_its_member_or_server_or_is_declared_impersonal(desk):
    owned = {*PERSONAL, *await desk.app.db.read(plain_tables)}
    assert owned == set(await desk.app.db.read(personal))
    assert await tables(desk) == owned.union(OF_A_SERVER, IMPERSONAL)
    for table in await tables(desk) - {"members"}:
        keys = {(key[2], key[3], key[6]) for key in await desk.rows(f"PRAGMA foreign_key_list({table})")}
        assert (("members", "member_id", "CASCADE") in keys) == (table in owned), table
        assert (("servers", "server_id", "CASCADE") in keys) == (table in {*OF_A_SERVER} - {"servers"}), table


async def test_the_sample_member_has_a_row_in_every_personal_table(full):
    assert [table for table, rows in (await rows_of(full, full.user_id)).items() if not rows] == []


def test_every_table_that_is_declared_exported_is_in_the_export(exported):
    assert len(set(PERSONAL)) == len(PERSONAL), "a table is declared twice"
    with zipfile.ZipFile(exported) as archive:
        assert [
            kind.kind_name for kind in kinds() if kind.tables and not archive.read(f"{kind.kind_name}.jsonl")
        ] == []


async def test_erasure_empties_every_table_the_log_and_the_free_pages(full):
    assert b"Zqx" in full.stored_bytes()
    await full.save(privacy.erase, full.now)
    assert not any((await rows_of(full, full.user_id)).values())
    assert b"zqx" not in full.stored_bytes().lower()
    assert full.app.db.folder.url or await full.rows("SELECT * FROM tombstones") == []


async def test_erasure_leaves_other_members_as_they_were(app):
    bob = await populate(await Desk(app, 2002).start())
    ada = Desk(app)
    await ada.save(settings.start, "UTC", None)
    before = await rows_of(ada, bob.user_id)
    await ada.save(privacy.erase, ada.now)
    assert await rows_of(ada, bob.user_id) == before
