from storage.memory import memories
from tests.support.spans import at

DENTIST = "I have the dentist tomorrow 3 to 4 pm"


async def test_an_appointment_in_passing_is_offered_and_counts_from_when_it_was_said(desk):
    offer = await desk.chat(DENTIST)
    assert await desk.rows("SELECT 1 FROM memories") == []
    await desk.come_back_at("2026-03-05T09:00")
    for _ in range(2):
        await desk.press(offer, "Remember it")
    (memory,) = await desk.ask(lambda ctx: memories.by_ids(ctx.db, ctx.user_id, [1, 2]))
    assert memory.excuses == (at("2026-03-05T15:00"), at("2026-03-05T16:00"))


async def test_nothing_is_offered_in_public_for_the_past_or_where_the_words_are_not_kept(desk):
    replies = [
        await desk.chat(DENTIST, public=True, channel=7),
        await desk.chat("I had lunch yesterday at 1"),
    ]
    await desk.say("my dad died")
    assert [reply.rows for reply in (*replies, await desk.chat(DENTIST))] == [(), (), ()]
