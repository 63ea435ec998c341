import logging

import pytest

from bot.charts import fonts
from bot.charts.canvas import Canvas, card
from bot.charts.fonts import drawable


@pytest.fixture
def only_fonts(monkeypatch):
    """Leaves the named ones of matplotlib's own fonts as fallbacks, whatever else is installed."""
    installed = fonts._installed(False)

    def keep(*families):
        monkeypatch.setattr(fonts, "_installed", lambda bold: {name: installed[name] for name in families})
        fonts._family_with.cache_clear()

    yield keep
    fonts._family_with.cache_clear()


@pytest.mark.parametrize(
    ("label", "shown"),
    [
        ("Café Привет", "Café Привет"),
        ("two\nlines\x00\u202e\ud800", "two lines"),
        ("🎮 Steam", "Steam"),
        ("🎮", "[video game]"),
        ("微信", "[CJK text]"),
        ("LINE 漫画アプリ", "LINE [Japanese]"),
        ("카카오톡", "[Korean]"),
        ("हिन्दी", "[Devanagari]"),
        ("Ｗｏｒｄ", "Word"),
        ("x" + "\u0301" * 30, "x\u0301\u0301"),
    ],
    ids=ascii,
)
def test_what_no_font_can_draw_gets_a_readable_replacement(only_fonts, label, shown):
    only_fonts()
    assert drawable(label) == (shown, ())


def test_an_installed_font_supplies_what_the_usual_one_lacks(only_fonts):
    only_fonts("STIXGeneral")
    assert drawable("Plan Ⓑ") == ("Plan Ⓑ", ("STIXGeneral",))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bold", [False, True])
def test_no_label_warns_or_reaches_the_log(caplog, bold):
    canvas = Canvas(30)  # not a card, which would hide the warnings
    blank = canvas.png()
    with caplog.at_level(logging.INFO):
        for label in ["微信 👩‍💻 ❤️ 🇩🇪", "Ⓑ\u0301 مرحبا ไทย", "$\\frac{$", "\t\x7f\ue000\U0010ffff", ""]:
            canvas.text(0, 20, label, bold=bold, room=100)
    assert canvas.png() != blank
    assert caplog.messages == []


def test_dollar_signs_are_drawn_and_start_no_formula():
    with card(30) as canvas:
        assert canvas.width_of("$x$") > canvas.width_of("$x") > canvas.width_of("x")
