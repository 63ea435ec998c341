"""What one request or one message must not do to those around it."""

import asyncio

import pytest

from bot.core.messages import Message, to_json
from domain.sources import MAX_SOURCES
from storage import outbox
from storage.folder import DataFolder
from tests.faults.watching import ON_THE_SHARED_BOT, add_rule, own
from tests.support.live import eventually


async def test_fifty_at_once_get_exactly_what_the_limit_leaves(unstarted):
    live = unstarted
    await live.bot.start()
    await live.join()
    room = MAX_SOURCES - len(own(live, "name", "sources"))
    begun = await asyncio.gather(*(live.ada.begin("source add", kind="generic") for _ in range(50)))
    await eventually(lambda: all(interaction.answers for interaction in begun))
    texts = [interaction.message.text for interaction in begun]
    assert [sum(word in text for text in texts) for word in ("dk_", "limit")] == [room, 50 - room]
    assert len(set(own(live, "name", "sources"))) == MAX_SOURCES


@ON_THE_SHARED_BOT
@pytest.mark.sqlite_only
async def test_an_unreadable_message_holds_up_none_behind_it(live):
    with DataFolder(live.bot.data_dir).database.transaction("write") as db:
        for body in ("{", "garbled", '{"rows": 5}', to_json(Message("Readable"))):
            outbox.add(db, live.ada.id, f"dm:{live.ada.id}", body, stale_at=2**62)
        db.run("UPDATE outbox SET body = CAST(x'ff00fe' AS TEXT) WHERE body = 'garbled'")
    await add_rule(live, "wakes the outbox worker")
    await live.until_delivered()
    assert [message.text for message in live.ada.dm.messages] == ["Readable"]
