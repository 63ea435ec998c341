"""Each case once raised something other than a refusal."""

import sqlite3
from contextlib import closing

import pytest

from bot.core.config import load_settings
from bot.voice.personas import load_personas
from domain.refusal import Refusal
from tests.transfer.conftest import import_file

PERSONA = "personas: [{id: a, name: Ann, personality: calm, %s}]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("since: 2026-13-04", "a date or a number"),
        ("a: !!int ''", "a date or a number"),
        ("- " * 1_000, "nested too deeply"),
        (PERSONA % f"voice_style: {{a: 0x{'9' * 4_400}}}", "voice_style"),
    ],
    ids=["date", "tag", "depth", "number"],
)
def test_an_odd_file_of_personas_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "personas.yaml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        load_personas(tmp_path / "personas.yaml")


@pytest.mark.parametrize("picture", ["~no such user/a.png", "a" * 300], ids=["home", "length"])
def test_a_picture_whose_path_cannot_exist_is_left_out(tmp_path, picture):
    (tmp_path / "personas.yaml").write_text(PERSONA % f"images: {{happy: {picture}}}")
    assert not any(load_personas(tmp_path / "personas.yaml").by_id["a"].images.values())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DAYKEEPER_DATA_DIR", "~no such user"),
        ("LLM_DAILY_CALLS", str(2**63)),
        ("DAYKEEPER_PUBLIC_URL", "http://\ud800"),
    ],
)
def test_an_impossible_setting_is_refused_by_name(tmp_path, name, value):
    with pytest.raises(Refusal, match=name):
        load_settings({name: value}, tmp_path / ".env")


async def test_a_small_database_cannot_make_the_importer_compute_a_huge_value(desk, tmp_path):
    with closing(sqlite3.connect(tmp_path / "emotions.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE emotional_state (id)")
        db.execute("INSERT INTO emotional_state VALUES (1)")
        db.execute("ALTER TABLE emotional_state ADD notes AS (zeroblob(id * 20000000))")
    with pytest.raises(Refusal, match="damaged"):
        await import_file(desk, tmp_path / "emotions.db")


async def test_a_row_of_demis_with_a_number_beyond_any_float_is_left_out(desk, tmp_path):
    with closing(sqlite3.connect(tmp_path / "emotions.db", isolation_level=None)) as db:
        db.execute("CREATE TABLE emotional_state (id)")
        db.execute("CREATE TABLE state_snapshots (timestamp, state_json)")
        db.execute("INSERT INTO state_snapshots VALUES ('2026-03-01', ?)", [f'{{"loneliness": {10**400}}}'])
    tally = await import_file(desk, tmp_path / "emotions.db")
    assert tally.left_out == {"rows that cannot be read": 1}
