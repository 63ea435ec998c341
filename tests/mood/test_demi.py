import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from bot.transfer.export import export_member
from domain.mood import Emotion
from domain.refusal import Refusal
from tests.transfer.conftest import contents, import_file

NINE = ", ".join(Emotion)


def state(**levels):
    return dict.fromkeys(map(str, Emotion), 0.5) | levels


@pytest.fixture
def demi(tmp_path):
    """Left open, so that its rows are still in its log, as when Demi is running."""
    with closing(sqlite3.connect(tmp_path / "emotions.db", isolation_level=None)) as db:
        db.executescript(f"""PRAGMA journal_mode = WAL;
            CREATE TABLE emotional_state (id INTEGER PRIMARY KEY, timestamp, {NINE}, momentum_json, notes);
            CREATE TABLE interaction_log (id INTEGER PRIMARY KEY, timestamp, interaction_type, user_message,
                state_before_json, state_after_json, effects_json, confidence_level, notes);
            CREATE TABLE state_snapshots (id INTEGER PRIMARY KEY, timestamp, state_json, snapshot_type);""")
        db.executemany(
            f"INSERT INTO emotional_state (timestamp, {NINE}, momentum_json) VALUES (?{', ?' * 10})",
            [
                ("2026-03-03T09:00:00.000000", *state().values(), "{}"),
                ("2026-03-01 09:00:00", *state(frustration=1).values(), None),
                ("2026-03-04T08:00:00", *state(jealousy="lots").values(), None),
            ],
        )
        before, after = (json.dumps(state(affection=level) | {"momentum": {}}) for level in (0.5, 0.62))
        said = {
            "2026-03-02T10:00": "thanks",
            "2026-03-02T11:00": "my dad died",
            "2025-03-02T10:00": "long ago",
        }
        db.executemany(
            "INSERT INTO interaction_log VALUES (NULL, ?, 'positive_message', ?, ?, ?, '{}', NULL, NULL)",
            [(time, text, before, after) for time, text in said.items()],
        )
        db.execute("INSERT INTO state_snapshots VALUES (NULL, '2026-03-02T12:00:00', ?, 'hourly')", [after])
        yield tmp_path / "emotions.db"


async def test_the_newest_state_is_aged_to_now_and_a_second_import_changes_nothing(desk, demi):
    tally = await import_file(desk, demi)
    mood = await desk.mood()
    assert (round(mood["loneliness"], 2), round(mood["excitement"], 2)) == (0.70, 0.33)
    assert await desk.rows("SELECT message FROM mood_log ORDER BY at LIMIT 3") == [("",), ("thanks",), ("",)]
    assert list(tally.left_out.values()) == [1, 2]
    await desk.say("hello again")
    before = await contents(desk), await desk.mood()
    await import_file(desk, demi)
    assert (await contents(desk), await desk.mood()) == before


async def test_the_export_reports_on_the_log_and_the_voice(desk, demi, tmp_path):
    await import_file(desk, demi)
    await desk.say("you are useless")
    await desk.say("forget my locker")  # whose reply is not kept
    export_member(desk.app.db.folder, desk.user_id, tmp_path / "mine.zip", desk.now)
    with zipfile.ZipFile(tmp_path / "mine.zip") as archive:
        report = json.loads(archive.read("mood_report.json"))
    friendly = report["events"]["positive_message"]
    assert (friendly["fired"], friendly["mean_effect"]) == (3, {"affection": 0.12})
    assert (report["voice"]["replies"], report["voice"]["share_within_length_ceiling"]) == (1, 1)


async def test_another_programs_database_and_a_damaged_one_are_refused(desk, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE notes (text)")
    with pytest.raises(Refusal, match="no format that I know"):
        await import_file(desk, tmp_path / "other.db")
    (tmp_path / "other.db").write_bytes((tmp_path / "other.db").read_bytes()[:200])
    with pytest.raises(Refusal, match="cut short or damaged"):
        await import_file(desk, tmp_path / "other.db")
