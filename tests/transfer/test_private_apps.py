from bot.focus import intake, rules
from domain.focus.categories import Category
from tests.support.spans import span


async def test_a_private_rule_takes_the_name_of_its_app_from_past_and_new_spans(desk):
    await desk.post(span("08:00", 900, "Zqxchat.exe"))
    await desk.do(rules.add_rule, "zqxchat", Category.PRIVATE)
    await desk.post(span("08:15", 900, "Zqxchat.exe"))
    assert b"Zqxchat" not in desk.stored_bytes()
    assert await desk.scores() == [5, 5]


async def test_an_app_that_is_private_by_default_loses_its_name_and_a_browser_does_not(desk):
    incognito = span("09:45", 900, "firefox", title="Mozilla Firefox Private Browsing")
    await desk.save(intake.store, [span("09:30", 900, "Tinder", title="Matches"), incognito])
    stored = await desk.rows("SELECT app, title FROM spans ORDER BY start_at")
    assert stored == [("Private", ""), ("firefox", "")]
