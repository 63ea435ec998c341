from bot.services.memory import recall
from domain.memory.model import Memory
from domain.time import DAY
from storage import tombstones
from storage.memory import forgetting, memories


async def keep(desk, *texts, apart=DAY, **how):
    """Days apart unless told otherwise, so that none is another's neighbour."""

    def add(call):
        first = call.now - 400 * DAY + memories.count(call.db, call.user_id) * DAY
        new = [Memory(0, first + n * apart, text, **how) for n, text in enumerate(texts)]
        return memories.add(call.db, call.user_id, new, call.now)

    return await desk.save(add)


async def found(desk, query, vector=None):
    return [memory.text for memory in await desk.ask(recall.recall, query, 10, vector)]


def forget(call, memory_id):
    tombstone = tombstones.Tombstone(call.now, forgetting.MEMORY, f"{call.user_id}/{memory_id}")
    tombstones.apply(call.db, tombstone)
    tombstones.record(call.db, tombstone)
