"""From SQLite to PostgreSQL: everything or nothing, and no start on the wrong one afterwards."""

from dataclasses import replace

import pytest

from bot.core.config import load_settings
from bot.startup import open_app
from storage import facts
from storage.backups import no_progress
from storage.database import engine_for
from storage.errors import StorageError, UnusableDatabase
from storage.folder import MOVING, ON_POSTGRES, DataFolder
from storage.postgres import moving
from tests.deals.stage import Stage, saying
from tests.memory.recall.conftest import found
from tests.memory.recall.test_index import RAW_KEY, catch_up
from tests.support import databases
from tests.support.cli import beside, daykeeper
from tests.support.desk import Desk
from tests.support.populate import populate
from tests.support.spans import WORK, at

pytestmark = pytest.mark.postgres_only
pytest.importorskip("psycopg")

URL = "DAYKEEPER_DATABASE_URL"


@pytest.fixture
def url():
    return databases.empty_postgres()


@pytest.fixture
def folder(tmp_path):
    engine_for(folder := DataFolder(tmp_path)).prepare(0, None)
    write(folder, "INSERT INTO blocked VALUES (7, 1)", "INSERT INTO facts VALUES ('note', 'kept')")
    return folder


def write(folder, *statements):
    with engine_for(folder).transaction("write") as db:
        for statement in statements:
            db.run(statement)


def contents(folder):
    with engine_for(folder).transaction("read") as db:
        tables = [table for table in db.tables() if not table.startswith("search_")]
        return {table: sorted(map(tuple, db.rows(f"SELECT * FROM {table}")), key=repr) for table in tables}


def run(folder, *arguments, url="", **env):
    return daykeeper(*arguments, cwd=folder.root, DAYKEEPER_DATA_DIR=str(folder.root), **{URL: url}, **env)


async def test_an_encrypted_installation_arrives_with_every_value_and_search_catches_up(tmp_path, url):
    def settings(**env):
        return load_settings({"DAYKEEPER_DATA_DIR": str(tmp_path), **env}, tmp_path / ".env")

    async with open_app(settings(DAYKEEPER_DATABASE_KEY=RAW_KEY)) as app:
        app.clock.real = lambda: at("10:00")
        desk = await populate(await Desk(app).start())
        query = (await desk.rows("SELECT text FROM memories"))[0][0]
        results, old, now = await found(desk, query), app.db.folder, desk.now
    before, file = contents(old), old.database.path.read_bytes()
    done = run(old, "move-to-postgres", url=url, DAYKEEPER_DATABASE_KEY=RAW_KEY)
    assert (done.returncode, "Moved 1 member" in done.stdout) == (0, True), done.stderr
    after = contents(DataFolder(tmp_path, url=url))
    assert {table for table in before if before[table] != after[table]} <= {"facts", "tombstones"}
    assert old.database.path.read_bytes() == file
    async with open_app(settings(**{URL: url})) as app:
        app.clock.real = lambda: now
        desk = Desk(app)
        assert await found(desk, query) == results != []
        await catch_up(desk)
        assert await desk.rows("SELECT 1 FROM search_terms")
        assert await found(desk, query) == results


async def test_tokens_buttons_a_negotiation_and_undelivered_messages_go_on(unstarted, url):
    live = unstarted
    live.bot.env[URL] = ""
    await live.bot.start()
    token = await live.join()
    stage = await Stage(live).set_up()
    thread = await stage.open(cleo := stage.creator("Cleo"))
    question = await live.ada.command("data erase")
    refused = await beside(live.bot, "move-to-postgres", **{URL: url})
    assert (refused.returncode, "already running" in refused.stderr) == (1, True)
    stuck = live.discord.hang("POST", f"/channels/{thread.id}/messages", after_accepting=False)
    await stage.manage("deal offer", deal="1", price="1,200", deliverables="Two stories")
    await stuck.wait()
    await live.bot.kill()

    live.bot.env[URL] = url
    assert (await beside(live.bot, "move-to-postgres")).returncode == 0
    assert live.count("outbox")
    await live.bot.start()
    await cleo.press(await saying(thread, "Two stories"), "Accept")
    await stage.card("Agreed: $1,200")
    assert "Nothing was erased" in (await live.ada.press(question, "Keep it")).text
    await live.spend(WORK, token=token)
    assert (await live.day(token=token))["meter"] == 55


@pytest.mark.parametrize(
    ("value", "said", "mended"),
    [
        ("'a' || char(0) || 'b'", "facts.value holds a NUL character", "a\ufffdb"),
        ("CAST(x'61ff62' AS TEXT)", "facts.value holds bytes that are not UTF-8", "a\ufffdb"),
        ("x'00'", "facts.value holds a blob where text belongs", None),
    ],
)
def test_what_postgres_cannot_hold_is_named_and_changed_only_when_asked(folder, url, value, said, mended):
    write(folder, f"UPDATE facts SET value = {value} WHERE name = 'note'")
    with pytest.raises(StorageError, match=said):
        moving.move(folder, url, no_progress, mend=not mended)
    assert contents(replace(folder, url=url)) == {}
    if mended:
        assert said in str(moving.move(folder, url, no_progress, mend=True).mended[0])
        assert ("note", mended) in contents(replace(folder, url=url))["facts"]


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("UPDATE blocked SET at = 'noon'", "blocked.at holds text where a whole number belongs"),
        ("INSERT INTO facts VALUES (NULL, 'Zqx')", r"row of facts \(NotNullViolation in name\)"),
        ("CREATE TABLE notes (line TEXT)", "the table notes is not as Daykeeper makes it"),
        ("INSERT INTO allowances VALUES (5, 0, 0)", "allowances has rows that belong to nobody"),
    ],
)
def test_rows_that_cannot_arrive_stop_the_move(folder, url, statement, said):
    databases.write({"DAYKEEPER_DATA_DIR": folder.root}, statement)
    with pytest.raises(StorageError, match=said):
        moving.move(folder, url, no_progress)
    assert contents(replace(folder, url=url)) == {}
    engine_for(folder).prepare(0, None)


def test_a_value_that_arrives_changed_is_noticed(folder):
    url = databases.env_for(folder.root)[URL]
    write(
        replace(folder, url=url),
        "CREATE FUNCTION shift() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.at = 2; RETURN NEW; END'",
        "CREATE TRIGGER shift BEFORE INSERT ON blocked FOR EACH ROW EXECUTE FUNCTION shift()",
    )
    with pytest.raises(StorageError, match="blocked did not read back"):
        moving.move(folder, url, no_progress)
    assert contents(replace(folder, url=url))["blocked"] == []


@pytest.mark.parametrize("cut_off", ["copying", "before the commit", "after the commit"])
def test_a_move_that_is_cut_off_is_whole_or_absent_and_can_be_run_again(folder, url, monkeypatch, cut_off):
    write_mark = DataFolder.write_marker

    def die(*_):
        raise KeyboardInterrupt

    def mark(folder, installation, kind=ON_POSTGRES):
        if kind == MOVING:
            write_mark(folder, installation, kind)
        if kind == ON_POSTGRES or cut_off == "before the commit":
            die()

    with monkeypatch.context() as patch:
        patch.setattr(
            *((moving._Tally, "add", die) if cut_off == "copying" else (DataFolder, "write_marker", mark))
        )
        with pytest.raises(KeyboardInterrupt):
            moving.move(folder, url, no_progress)
    assert bool(contents(replace(folder, url=url))) == (cut_off == "after the commit")
    if cut_off != "copying":
        with pytest.raises(UnusableDatabase, match="cut off"):
            engine_for(folder).prepare(0, None)
    moving.move(folder, url, no_progress)
    engine_for(replace(folder, url=url)).prepare(0)
    assert contents(replace(folder, url=url))["blocked"] == [(7, 1)]


@pytest.mark.parametrize("ours", [True, False])
def test_a_target_that_holds_data_is_left_alone(folder, ours):
    there = replace(folder, url=databases.env_for(folder.root)[URL] if ours else databases.empty_postgres())
    write(there, "INSERT INTO blocked VALUES (9, 9)" if ours else "CREATE TABLE orders (id BIGINT)")
    before = contents(there)
    with pytest.raises(UnusableDatabase, match="holds data already" if ours else "another program's"):
        moving.move(folder, there.url, no_progress)
    assert contents(there) == before


def test_no_start_is_on_the_wrong_database_and_a_backup_leads_back(folder, url, tmp_path):
    moved = replace(folder, url=url)
    with pytest.raises(UnusableDatabase, match="has not been moved"):
        engine_for(moved).prepare(0)
    moving.move(folder, url, no_progress)
    with pytest.raises(UnusableDatabase, match="DAYKEEPER_DATABASE_URL is not set"):
        engine_for(folder).prepare(0, None)
    assert "DAYKEEPER_DATABASE_URL is not set" in run(folder, "backup").stderr
    another = replace(folder, url=databases.empty_postgres())
    with pytest.raises(UnusableDatabase, match="it is empty, and not the one"):
        engine_for(another).prepare(0)
    with pytest.raises(UnusableDatabase, match="out of date"):
        moving.move(folder, another.url, no_progress)
    (tmp_path / "new").mkdir()
    engine_for(replace(another, root=tmp_path / "new")).prepare(0)
    with pytest.raises(UnusableDatabase, match="another installation"):
        engine_for(another).prepare(0)

    write(moved, "UPDATE facts SET value = 'newer' WHERE name = 'note'")
    assert run(folder, "backup", "--to", "back.gz", url=url).returncode == 0
    assert run(folder, "restore", "back.gz").returncode == 0
    engine_for(folder).prepare(0, None)
    with engine_for(folder).transaction("read") as db:
        assert facts.get(db, "note") == "newer"
