from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.deals.formats import parse_amount, parse_engagement, parse_views
from domain.deals.money import DECIMALS, currency_named, format_money, round_money
from domain.refusal import Refusal


@pytest.mark.parametrize(
    ("amount", "currency", "text"),
    [
        ("1200", "USD", "$1,200"),
        ("1200.505", "EUR", "€1,200.51"),
        ("1200.5", "JPY", "¥1,201"),
        ("1.2345", "KWD", "KWD 1.235"),
    ],
)
def test_money_is_rounded_half_up_to_its_smallest_unit(amount, currency, text):
    assert format_money(Decimal(amount), currency) == text


def test_a_currency_is_named_by_code_symbol_or_word():
    assert list(map(currency_named, (" usd", "€", "Pounds", "yen", "$"))) == [
        "USD",
        "EUR",
        "GBP",
        "JPY",
        "USD",
    ]


@pytest.mark.parametrize(("text", "cause"), [("pesos", "several currencies"), ("XYZ", "don't know")])
def test_an_unclear_currency_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        currency_named(text)


@pytest.mark.parametrize(
    "text",
    ["1200", "1,200", "€1,200.00", "1.200,00 €", "1\u202f200", "1'200.-", "1.2k", "1,2 K EUR", "1200 euros"],
)
def test_an_amount_is_read_as_typed_anywhere(text):
    assert parse_amount(text, "budget", "EUR") == 1200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-5", "negative"),
        ("$-5", "negative"),
        ("(500)", "negative"),
        ("0", "above zero"),
        ("0.001", "above zero"),
        ("NaN", "not a number"),
        ("1e9", "not a number"),
        ("20-30", "not a number|negative"),
        ("12,34,5", "not a number"),
        (" ", "missing"),
        ("1.200", "two ways. Write 1200 or 1.2"),
        ("9" * 20, "too large"),
        ("€500", "in EUR"),
    ],
)
def test_a_bad_amount_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=f"^The budget .*({cause})"):
        parse_amount(text, "budget", "USD")


@settings(max_examples=40)
@given(st.decimals(1000, 10**8, places=3), st.sampled_from(sorted(DECIMALS)))
def test_what_we_write_can_be_typed_back(amount, currency):
    amount = round_money(amount, currency) + (
        Decimal("0.5") if DECIMALS[currency] == 3 and not amount % 1 else 0
    )
    assert parse_amount(format_money(amount, currency), "price", currency) == amount


@pytest.mark.parametrize(
    ("text", "views"),
    [
        ("12.5K", [12_500]),
        ("1,2 M", [1_200_000]),
        ("12.500", [12_500]),
        ("1 200 000 views", [1_200_000]),
        ("12,500, 9,000; 14k", [12_500, 9000, 14_000]),
        ("12000 9000 14000", [12_000, 9000, 14_000]),
        ("12000,9000", [12_000, 9000]),
        ("12k,9k", [12_000, 9000]),
        ("8333.33", [8333]),
    ],
)
def test_views_are_one_count_or_several(text, views):
    assert parse_views(text) == views


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-3k", "negative"),
        ("0", "above zero"),
        ("lots", "not a number"),
        ("10-20k", "not a number"),
        ("12.5", "K or an M"),
        ("1,250k", "two ways"),
        ("99b", "too large"),
        ("1;" * 101, "too many"),
        ("", "missing"),
    ],
)
def test_bad_views_are_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_views(text)


def test_engagement_is_in_percent():
    assert [parse_engagement(text) for text in ("4", "4,5 %", "0.8%")] == [4, Decimal("4.5"), Decimal("0.8")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.04", "Write 4% or 0.04%"),
        ("-1", "negative"),
        ("0%", "above zero"),
        ("140", "too large"),
        ("nan", "not a"),
    ],
)
def test_bad_engagement_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_engagement(text)


@settings(max_examples=40)
@given(st.lists(st.sampled_from("0123456789.,' -k$%e\n;٣"), max_size=12).map("".join))
def test_anything_typed_is_a_positive_figure_or_a_refusal(text):
    for read in (
        lambda: parse_amount(text, "x", "KWD"),
        lambda: min(parse_views(text)),
        lambda: parse_engagement(text),
    ):
        try:
            figure = read()
        except Refusal:
            continue
        assert figure > 0
