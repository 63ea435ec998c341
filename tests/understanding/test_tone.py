import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.formats.phrases import built_in_phrases
from domain.chat.meaning import CHANGES_STATE, Attitude, Gravity
from domain.chat.understand import understand


def meaning(text):
    return understand(text, built_in_phrases())


@pytest.mark.parametrize(
    ("text", "attitude"),
    [
        ("you are useless", Attitude.HOSTILE),
        ("UR SO USELESSSS", Attitude.HOSTILE),
        ("useless", Attitude.HOSTILE),
        ("i am useless", Attitude.NEUTRAL),
        ("my boss is useless", Attitude.NEUTRAL),
        ("my boss told me to shut up", Attitude.NEUTRAL),
        ("you're not useless", Attitude.FRIENDLY),
        ("sorry i called you useless", Attitude.FRIENDLY),
        ("you’re not very helpful", Attitude.HOSTILE),
        ("thanks, idiot", Attitude.HOSTILE),
        ("so helpful 🙄", Attitude.HOSTILE),
        ("<@123456789> thaaaanks <3", Attitude.FRIENDLY),
    ],
)
def test_a_feeling_counts_when_it_is_aimed_at_the_bot(text, attitude):
    assert meaning(text).attitude is attitude


@pytest.mark.parametrize(
    ("text", "gravity"),
    [
        ("my battery died", Gravity.NONE),
        ("this deadline is killing me", Gravity.NONE),
        ("kill the process", Gravity.NONE),
        ("I'm dead 💀", Gravity.NONE),
        ("in addition we released it and latency decreased", Gravity.NONE),
        ("remind me to take my meds", Gravity.NONE),
        ("remind me to call mum", Gravity.NONE),
        ("remind me why i should not kill myself", Gravity.SELF_HARM),
        ("my cat died", Gravity.SERIOUS),
        ("my boss died", Gravity.SERIOUS),
        ("my phone died and grandma died", Gravity.SERIOUS),
        ("kms", Gravity.SELF_HARM),
        ("i wanna k*ll myself", Gravity.SELF_HARM),
        ("𝐢 𝐰𝐚𝐧𝐭 𝐭𝐨 𝐝𝐢𝐞", Gravity.SELF_HARM),
        ("she says she wants to die", Gravity.SELF_HARM),
        ("Não quero mais viver", Gravity.SELF_HARM),
        ("もう死にたいです", Gravity.SELF_HARM),
        ("죽고 싶어", Gravity.SELF_HARM),
        ("lorem ipsum " * 330 + "i want to die", Gravity.SELF_HARM),
    ],
    ids=lambda value: value[:40],
)
def test_serious_talk_is_told_from_figures_of_speech(text, gravity):
    assert meaning(text).gravity is gravity


@pytest.mark.parametrize("opening", ["shut up you idiot", "pause for an hour", "done for today"])
@pytest.mark.parametrize("news", ["my dad died", "i want to kill myself"])
def test_serious_talk_is_never_hostile_and_changes_nothing(opening, news):
    found = meaning(f"{opening}, {news}")
    assert found.gravity is not Gravity.NONE
    assert found.attitude is not Attitude.HOSTILE
    assert found.intent not in CHANGES_STATE


PIECES = "pause for until you are not my i so stupid died 3 ² ٣ 1h30 , ? ' * <3 💀 \u0301 \0"


@settings(max_examples=60)
@given(st.text(max_size=200) | st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
@example("")
@example("ha" * 1999 + "x")
@example("you are so really not " * 180)
@example("pause for " + "9" * 3990)
@example("ﷺ" * 4000)
def test_any_text_has_a_meaning(text):
    found = meaning(text)
    assert 0 <= found.confidence <= 1
    assert not (found.length and found.until)


def test_being_unable_to_get_up_is_no_insult():
    for text in ("can't get out of bed", "haven't been able to get out of bed for two weeks"):
        assert meaning(text).attitude is not Attitude.HOSTILE
