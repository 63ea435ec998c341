import pytest

from bot.voice.personas import load_personas
from domain.focus.days import Band, MeterRules
from domain.refusal import Refusal
from domain.voice import BUILT_IN, Manner
from tests.support.needs import ROOT

SMALLEST = "personas:\n- {id: a, name: A, personality: calm%s}\n"


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "personas.yaml").write_text(text, encoding)
    return load_personas(tmp_path / "personas.yaml")


def test_without_a_file_or_with_an_empty_one_there_are_the_built_in_three(tmp_path):
    assert load_personas(tmp_path / "none.yaml") == load(tmp_path, "") == BUILT_IN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_example_reads_in_full(tmp_path, encoding):
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures/coach-happy.png").touch()
    personas = load(tmp_path, (ROOT / "examples/personas.yaml").read_text("utf-8"), encoding)
    coach = personas.get("one that was removed")
    assert (coach.id, coach.manner, coach.meter_rules) == (
        "coach",
        Manner.STRICT,
        MeterRules(1.1, 1.5, -1, 30, 70),
    )
    assert coach.images == {
        Band.ANGRY: (),
        Band.NEUTRAL: (),
        Band.HAPPY: (str(tmp_path / "pictures/coach-happy.png"),),
    }
    assert "gentle" in personas.by_id


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("personas: [", "not YAML at line 1"),
        ("personas:\n- {id: a}", r"personas\[0\].name is missing"),
        (SMALLEST % "" + "active_persona: b", "active_persona must be one of"),
        (SMALLEST % "" + "- {id: A, name: B, personality: x}", "same id"),
        (SMALLEST % ", mood_thresholds: {angry_max: 80}", "angry_max above neutral_max"),
        (SMALLEST % ", scoring_modifiers: {base_delta_multiplier: 0}", "must be greater than 0"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, said):
    with pytest.raises(Refusal, match=said):
        load(tmp_path, text)
