"""Walks the schema, so that a new table cannot be forgotten by export or erasure."""

import zipfile

import pytest

from bot.transfer.export import declared_tables, plain_tables, record_kinds
from storage.tables import IMPERSONAL, OF_A_SERVER, personal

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
            kind.kind_name
            for kind in record_kinds()
            if kind.tables and not archive.read(f"{kind.kind_name}.jsonl")
        ] == []
