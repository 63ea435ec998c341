import json

import pytest

from tests.support.cli import daykeeper
from tests.support.needs import ROOT


def test_run_without_a_token_names_the_steps(tmp_path):
    done = daykeeper("run", cwd=tmp_path, cold=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "DISCORD_TOKEN" in done.stderr
    assert "daykeeper setup" in done.stderr


def test_a_bad_setting_ends_in_one_sentence(tmp_path):
    done = daykeeper("run", cwd=tmp_path, DAYKEEPER_PORT="x")
    assert (done.returncode, done.stderr) == (2, "DAYKEEPER_PORT must be a whole number from 1 to 65535.\n")


def test_score_prints_the_example_as_a_table_or_json(tmp_path):
    example = ROOT / "examples/spans.json"
    assert (
        "meter 61"
        in daykeeper("score", example, "--timezone", "Europe/Berlin", cwd=tmp_path, cold=True).stdout
    )
    (day,) = json.loads(daykeeper("score", example, "--json", cwd=tmp_path, TZ="Europe/Berlin").stdout)[
        "days"
    ]
    assert [interval["score"] for interval in day["intervals"]] == [10, 10, 10, 1, None]
    assert day["intervals"][0]["start"] == "2026-03-04T09:00:00+01:00"


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "Cannot read"), (b"", "is empty"), (b"{", "not JSON"), (b'{"a": 1}', "neither")],
)
def test_score_refuses_what_it_cannot_read(tmp_path, content, said):
    if content is not None:
        (tmp_path / "day.json").write_bytes(content)
    done = daykeeper("score", "day.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert said in done.stderr


def test_the_demo_lives_through_a_day_a_deal_and_a_kill(tmp_path):
    done = daykeeper("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "1,300" in done.stdout.partition("to the managers")[2]
    assert "Nothing was lost" in done.stdout
