import re

from bot.voice.lines import all_lines, tags_of, worded
from tests.references import voices
from tests.voice.speakers import FEELINGS, MANNERS, SITUATIONS, WITH_FACTS, speaker

LINES = [line for lines in all_lines().values() for line in lines]


def test_every_tag_is_one_that_a_speaker_can_have():
    speakers = [speaker(manner, feeling) for manner in MANNERS for feeling in FEELINGS]
    speakers += [speaker(plain=True, just_talk=True), speaker(serious=True)]
    known = {"named"}.union(*map(tags_of, speakers))
    assert set().union(*(line.needs for line in LINES)) == known


def test_every_part_belongs_to_a_situation():
    parts = {situation + part for situation in SITUATIONS for part in ("", " core", " close", " emoji")}
    parts |= {"welcome", "remark", "mood emoji", "nudge tail", "nudge emoji"}
    assert set(all_lines()) - parts == {"chat aside", "report aside"}


def test_no_two_lines_share_an_id():
    assert len({line.id for line in LINES}) == len({line.text for line in LINES})


def test_no_line_states_a_figure_or_blames_the_member():
    unwanted = re.compile(r"\d|you (never|always|left)|where (were|have) you|finally|lazy|your fault", re.I)
    assert [line.text for line in LINES if unwanted.search(re.sub("30 days|at 5 to", "", line.text))] == []


def test_no_line_sounds_like_agreement_when_nothing_was_done():
    receipt = re.compile(
        r"\b(noted|filed|logged|recorded|received|acknowledged|approved|agreed|settled\.|fair enough"
        r"|will do|sounds (good|like a plan)|point taken|I hear you|good to know|very well|of course"
        r"|no problem|got it[.!]"
        r"|I('ll| will) (keep(?! it brief)|remember|remind|note|stop|make|do|put)|I can do that|key words)"
        r"|(^|[.!] )(ok|okay|right|all right|sure|done|understood|good|fine|certainly|heard|I see)"
        r"(, then)?[.!]|[👍✅]",
        re.IGNORECASE,
    )
    # These come with figures or a note, or say how the bot is.
    exempt = (*WITH_FACTS, "report", "nudge", "how_are_you", "help")
    said = [line.text for part, lines in all_lines().items() if not part.startswith(exempt) for line in lines]
    assert len(said) > 700
    assert [text for text in said if receipt.search(text)] == []


def test_a_formal_speaker_spells_out_contractions():
    text = "Can't say. I'm sure it's been fine, but that's Sam's, so I won't and don't."
    assert worded(text, speaker(), formal=True, by_name=True) == (
        "I cannot say, Sam. I am sure it's been fine, but that is Sam's, so I will not and do not."
    )


def test_the_page_of_voices_is_up_to_date():
    assert voices.PAGE.read_text(encoding="utf-8") == voices.page(), "python -m tests.references.voices"
