import pytest

from bot.services.flows import remembering
from domain.refusal import Refusal
from storage.memory import memories
from tests.support.spans import at

DENTIST = "I have the dentist tomorrow 3 to 4 pm"


async def test_an_appointment_in_passing_is_offered_and_counts_from_when_it_was_said(desk):
    assert "Shall I remember" in await desk.say(DENTIST)
    assert await desk.rows("SELECT 1 FROM memories") == []
    ((said_at,),) = await desk.rows("SELECT at FROM chat_turns")
    await desk.come_back_at("2026-03-05T09:00")
    for _ in range(2):
        await desk.do(remembering.remember_turn, said_at)
    (memory,) = await desk.ask(lambda call: memories.by_ids(call.db, call.user_id, [1, 2]))
    assert memory.excuses == (at("2026-03-05T15:00"), at("2026-03-05T16:00"))
    await desk.do(remembering.forget, memory.id)
    with pytest.raises(Refusal, match="no longer"):
        await desk.do(remembering.remember_turn, said_at)


async def test_nothing_is_offered_in_public_for_the_past_or_where_the_words_are_not_kept(desk):
    replies = [await desk.say(DENTIST, public=True, channel=7), await desk.say("I had lunch yesterday at 1")]
    await desk.say("my dog died")
    assert "Shall I remember" not in str([*replies, await desk.say(DENTIST)])
