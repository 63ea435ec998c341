from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.deal_reading import RIGHT, WRONG_AMOUNT, WRONG_DECLINE, outcome, read_set
from bot.deals.reading import amounts_in, load_phrasebook, read_message, sections
from domain.deals.deal import Interpretation, Move, Positions, Topic
from domain.deals.money import round_money

TABLE = Positions("USD", Decimal(1000), 50_000, deliverables="1 YouTube video")
PIECES = (
    "1 0 1,200 1.200 1,2,3 .5 999999999999999999999999 ٣ $ € k m % x + - / ? , . \n > "
    "hundred grand a and half "
    "point twelve double more less off each per cpm views not need or plus middle for two deal no "
    "\ud800 😀 \u202e ½ \0"
)
ASKING = ("{}", "can you do {}?", "can't do 1000, need {}", "> We offer $1,000\n{} please", "80k views so {}")


def test_the_tuning_set_is_read_with_no_wrong_amount_and_no_deal_wrongly_ended():
    outcomes = Counter(map(outcome, read_set("tuning")))
    assert outcomes[WRONG_AMOUNT] == outcomes[WRONG_DECLINE] == 0
    assert outcomes[RIGHT] >= 0.99 * outcomes.total()


def test_the_held_out_set_meets_the_bar():
    outcomes = Counter(map(outcome, read_set("held_out")))
    assert outcomes[RIGHT] >= 0.85 * outcomes.total()
    assert outcomes[WRONG_AMOUNT] <= 0.01 * outcomes.total()


def test_no_held_out_message_is_tuned_on():
    held_out, tuning = (
        {(each.text, each.table) for each in read_set(name)} for name in ("held_out", "tuning")
    )
    assert not held_out & tuning


def test_an_ask_keeps_the_question_beside_it():
    reading = read_message("1400 works. When is it due, and who is the client?", TABLE)
    assert reading == Interpretation(Move.ASK, Decimal(1400), (Topic.DUE_DATE, Topic.CLIENT))


def test_a_ground_for_escalation_keeps_the_price():
    assert read_message("1400, and no exclusivity", TABLE) == Interpretation(Move.LEGAL, Decimal(1400))


@pytest.mark.parametrize(
    ("deliverables", "total"),
    [
        ("2 x 60s videos", 1400),
        ("Reels x3", 2100),
        ("two 15-second TikTok videos", 1400),
        ("one integration in a YouTube video", 700),
        ("1 video + 2 stories", None),
        ("some videos", None),
    ],
)
def test_a_price_each_is_multiplied_only_by_a_clear_count(deliverables, total):
    assert (
        read_message("700 each", Positions("USD", Decimal(1000), 50_000, None, deliverables)).amount == total
    )


def test_three_decimals_are_read_by_the_size_of_our_offer():
    assert read_message("95.500 KWD", Positions("KWD", Decimal(80), 10_000)).amount == Decimal("95.5")
    assert read_message("95.500 KWD", Positions("KWD", Decimal(80_000), 10**7)).amount == 95_500


@settings(max_examples=50)
@given(
    st.integers(1001, 9999),
    st.sampled_from(ASKING),
    st.sampled_from(("${:,}", "{}", "{} bucks", "USD {:,.2f}", "{}$")),
)
def test_a_plain_ask_is_read_exactly_however_it_is_written(amount, sentence, style):
    assert read_message(sentence.format(style.format(amount)), TABLE).amount == amount


@settings(max_examples=25)
@given(st.integers(500, 9999), st.sampled_from(("views", "subs", "followers", "likes", "hours")))
def test_a_count_is_never_an_ask(count, unit):
    assert read_message(f"I need {count:,} {unit}", TABLE).amount is None


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=10).map(" ".join))
def test_any_text_gets_a_reading_whose_amount_is_payable(text):
    reading = read_message(text, Positions("JPY", Decimal(1000), 50_000, Decimal(1500)))
    assert reading.move is not Move.ASK or reading.amount
    assert reading.amount is None or 0 < reading.amount == round_money(reading.amount, "JPY")
    assert all(amount >= 0 for amount in amounts_in(text))


@pytest.mark.parametrize("piece", ["1", "1,", "$5 or ", "> "])
def test_the_longest_hostile_message_is_no_ask(piece):
    assert read_message((piece * 4000)[:4000], TABLE).amount is None


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("We can offer **$1,200.50** for 2 videos by 15 January 2027, net 30.", ["1200.50"]),
        ("We could stretch to fifteen hundred, or 1.6k", ["1500", "1600"]),
        ("> our ceiling is 1 500 €", ["1500"]),
        ("You get a $50 video bonus within 30 days, 50% upfront", ["50"]),
        ("The budget is 2025", ["2025"]),
        ("Thank you, that is a good one.", []),
    ],
)
def test_amounts_are_found_in_a_reply(text, amounts):
    assert amounts_in(text) == list(map(Decimal, amounts))


def test_every_class_that_a_pattern_names_exists():
    book = load_phrasebook()
    built_in = {"@currency", "@comma", "@full_stop", "@question_mark"}
    named = {symbol for symbol in book.patterns.symbols | book.compounds.symbols if symbol[0] == "@"}
    assert named - built_in <= {f"@{name}" for name in sections("classes")}


def test_a_long_letter_is_read_and_a_wall_of_figures_is_not():
    ask = " My rate is $1,500."
    letter = "Thanks for reaching out, I love the brand and so would my audience. " * 55
    assert read_message(letter + ask, TABLE).amount == 1500
    assert read_message("7 days, " * 100 + ask, TABLE).move is Move.UNCLEAR
